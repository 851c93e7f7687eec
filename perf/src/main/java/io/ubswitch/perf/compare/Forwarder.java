package io.ubswitch.perf.compare;

import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.perf.cli.WarmUp;
import io.ubswitch.perf.forward.Generator;
import io.ubswitch.perf.forward.Load;
import io.ubswitch.perf.forward.Result;
import io.ubswitch.perf.forward.Wiring;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A process that forwards frames on one core, loaded by the generator on another. */
final class Forwarder implements Contender {
    private static final double NS_PER_US = 1000;

    private final Lab lab;
    private final Child device;
    private final Wiring wiring;
    private final Load load;
    private final Optional<String> version;

    private OptionalInt generatorCpu = OptionalInt.empty();

    /** Open only during a turn, since a link that nobody polls goes down. */
    private @Nullable Generator generator;

    Forwarder(Lab lab, Child device, Wiring wiring, Load load, Optional<String> version) {
        this.lab = lab;
        this.device = device;
        this.wiring = wiring;
        this.load = load;
        this.version = version;
    }

    Forwarder pinnedTo(Cpus cpus) throws IOException {
        Programs.pin(device.pid(), List.of(cpus.server()));
        Programs.pin(ProcessHandle.current().pid(), List.of(cpus.client()));
        generatorCpu = OptionalInt.of(cpus.client());
        return this;
    }

    @Override
    public void warmUp(WarmUp warmUp) throws IOException {
        warmUp.run(
                durationNs -> {
                    run(durationNs);
                    return WarmUp.compilingMs() + Programs.compilingMs(device.pid());
                });
    }

    @Override
    public void wake() throws IOException {
        Programs.signal(device, "CONT");
        run(LEAD_IN_NS);
    }

    @Override
    public Sample measure(long durationNs) throws IOException {
        long earlierCpuNs = Programs.cpuNs(device);
        Result result = run(durationNs);
        double cpuNs = (double) (Programs.cpuNs(device) - earlierCpuNs);
        return new Sample(
                Map.of(
                        Metric.RATE,
                        result.framesPerSecond(),
                        Metric.BANDWIDTH,
                        result.bitsPerSecond() / 1e9,
                        Metric.MEDIAN,
                        result.latencyNs(50) / NS_PER_US,
                        Metric.TAIL,
                        result.latencyNs(99.9) / NS_PER_US,
                        Metric.CPU,
                        cpuNs / result.received(),
                        Metric.HELD_BACK,
                        result.heldBackShare(),
                        Metric.LOST,
                        (double) result.lost()));
    }

    /** A device that spins, or still compiles, would take time from the next one. */
    @Override
    public void rest() throws IOException {
        closeGenerator();
        Programs.signal(device, "STOP");
    }

    @Override
    public Optional<String> version() {
        return version;
    }

    @Override
    public void close() {
        closeGenerator();
        lab.close();
    }

    private Result run(long durationNs) throws IOException {
        try {
            if (generator == null) {
                generator = Generator.open(wiring, generatorCpu);
            }
            return generator.run(load, durationNs);
        } catch (IOException symptom) {
            device.requireAlive();
            throw symptom;
        }
    }

    private void closeGenerator() {
        if (generator != null) {
            generator.close();
            generator = null;
        }
    }
}
