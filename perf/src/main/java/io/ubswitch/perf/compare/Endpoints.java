package io.ubswitch.perf.compare;

import io.ubswitch.perf.cli.Figure;
import io.ubswitch.perf.cli.WarmUp;
import io.ubswitch.perf.transfer.StandingBenchmark;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;

/** One of ubperf's tests between two endpoints. This process is the client. */
final class Endpoints implements Contender {
    private static final double MIB = 1 << 20;

    private final StandingBenchmark benchmark;

    private Endpoints(StandingBenchmark benchmark) {
        this.benchmark = benchmark;
    }

    /** Each side has a core, as the peers' sides do. */
    static Starter pinned(String arguments) {
        return cpus ->
                start(
                        arguments,
                        List.of(cpus.client()),
                        List.of(cpus.server()),
                        cpus.ofMiddleSwitch());
    }

    static Starter sharingTwoCores(String arguments) {
        return cpus -> start(arguments, cpus.pair(), cpus.pair(), cpus.pair());
    }

    private static Endpoints start(
            String arguments, List<Integer> client, List<Integer> server, List<Integer> middle)
            throws IOException {
        StandingBenchmark benchmark = StandingBenchmark.start(arguments.split(" ", -1));
        try {
            Programs.pin(ProcessHandle.current().pid(), client);
            Programs.pin(benchmark.serverPid(), server);
            if (benchmark.switchPid().isPresent()) {
                Programs.pin(benchmark.switchPid().getAsLong(), middle);
            }
        } catch (IOException failure) {
            benchmark.close();
            throw failure;
        }
        return new Endpoints(benchmark);
    }

    @Override
    public void warmUp(WarmUp warmUp) throws IOException {
        OptionalLong middle = benchmark.switchPid();
        warmUp.run(
                durationNs -> {
                    measure(durationNs);
                    return WarmUp.compilingMs()
                            + Programs.compilingMs(benchmark.serverPid())
                            + (middle.isPresent() ? Programs.compilingMs(middle.getAsLong()) : 0);
                });
    }

    @Override
    public void wake() throws IOException {
        measure(LEAD_IN_NS);
    }

    @Override
    public Sample measure(long durationNs) throws IOException {
        Map<String, Double> columns = new TreeMap<>();
        for (Figure figure : benchmark.run(durationNs)) {
            columns.put(figure.key(), Double.valueOf(figure.text()));
        }
        if (column(columns, "errors") > 0) {
            throw new IOException("the data that arrived was not what was sent");
        }
        Map<Metric, Double> values = new EnumMap<>(Metric.class);
        double bytesPerSecond = column(columns, "mib_per_s") * MIB;
        values.put(Metric.RATE, bytesPerSecond / column(columns, "bytes"));
        values.put(Metric.BANDWIDTH, bytesPerSecond * Byte.SIZE / 1e9);
        for (Metric latency : List.of(Metric.MEDIAN, Metric.MEAN, Metric.TAIL)) {
            if (columns.containsKey(latency.key())) {
                values.put(latency, column(columns, latency.key()));
            }
        }
        return new Sample(values);
    }

    @Override
    public void rest() throws IOException {
        benchmark.rest();
    }

    @Override
    public void close() throws IOException {
        benchmark.close();
    }

    private static double column(Map<String, Double> columns, String key) {
        return Objects.requireNonNull(columns.get(key), key);
    }
}
