package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.Fabric.MS;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.forwarding.PortCounter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Senders that all write to one paced port.
 *
 * @param megabits the rate of the port, or 0 for none, and then use is a share of 10 Gb/s
 * @param delayNs the time from a sender to the receiver, one way
 * @param isJittery whether hosts wake late, as threads do
 */
record Incast(Control control, int senders, long megabits, long delayNs, boolean isJittery) {
    enum Control {
        NONE(CongestionControl::none, TransportMode.RTP),
        CAQM(CongestionControl::caqm, TransportMode.RTP),
        LDCP(CongestionControl::ldcp, TransportMode.RTP),
        DCQCN(CongestionControl::dcqcn, TransportMode.RTP),
        FECN_RTT(CongestionControl::fecnRtt, TransportMode.RTP),
        CTP(CongestionControl::dcqcn, TransportMode.CTP),
        CTP_RTT(CongestionControl::fecnRtt, TransportMode.CTP);

        @SuppressWarnings("ImmutableEnumChecker")
        private final IntFunction<CongestionControl> maker;

        private final TransportMode transport;

        Control(IntFunction<CongestionControl> maker, TransportMode transport) {
            this.maker = maker;
            this.transport = transport;
        }
    }

    /** The use is goodput over the port's rate, and the queue is sampled after the warm-up. */
    record Result(double use, double fairness, long meanQueueBytes, long peakQueueBytes) {
        @Override
        public String toString() {
            return "%.0f%%, %.3f, %d/%d"
                    .formatted(100 * use, fairness, meanQueueBytes >> 10, peakQueueBytes >> 10);
        }
    }

    private static final int SAMPLES = 200;

    Result run(long seed) {
        Fabric fabric = Fabric.withDefaults(seed);
        SimulatedSwitch only = fabric.addSwitch();
        Fabric.Host receiver = addHost(fabric, only);
        Cable port = receiver.cables.getFirst();
        receiver.bitsPerSecond = megabits * 1_000_000;
        List<Load> loads = start(fabric, addSenders(fabric, only, receiver));
        fabric.run(phaseNs());

        double[] rates = new double[senders];
        var queue = new LongSummaryStatistics();
        for (int sample = 0; sample < SAMPLES; sample++) {
            double[] latest = Load.measure(fabric, phaseNs() / SAMPLES, loads);
            Arrays.setAll(rates, i -> rates[i] + latest[i] / SAMPLES);
            queue.accept(port.count(PortCounter.QUEUED_BYTES));
        }
        double sum = Arrays.stream(rates).sum();
        double squares = Arrays.stream(rates).map(rate -> rate * rate).sum();
        return new Result(
                sum / (nominalMegabits() * 1e6),
                sum * sum / (senders * squares),
                (long) queue.getAverage(),
                queue.getMax());
    }

    /**
     * The senders and a bystander share a link of twice the port's rate to the receiver's switch.
     * Returns the bystander's goodput over its fair rate, which is the half that the others leave.
     */
    double bystandersShare(long seed) {
        Fabric fabric = Fabric.withDefaults(seed);
        SimulatedSwitch near = fabric.addSwitch();
        SimulatedSwitch far = fabric.addSwitch();
        fabric.join(near, far, 1000).bitsPerSecond = 2 * megabits * 1_000_000;
        Fabric.Host receiver = addHost(fabric, far);
        receiver.bitsPerSecond = megabits * 1_000_000;
        Map<Fabric.Host, Fabric.Host> flows = addSenders(fabric, near, receiver);
        flows.put(addHost(fabric, near), addHost(fabric, far));
        List<Load> loads = start(fabric, flows);
        fabric.run(phaseNs());
        return Load.measure(fabric, phaseNs(), loads)[senders] / (megabits * 1e6);
    }

    private long nominalMegabits() {
        return megabits == 0 ? 10_000 : megabits;
    }

    /** The time for 24 MiB, and at least 60 round trips or milliseconds. */
    private long phaseNs() {
        return Math.max((24L << 23) * 1000 / nominalMegabits(), 60 * Math.max(2 * delayNs, MS));
    }

    private Map<Fabric.Host, Fabric.Host> addSenders(
            Fabric fabric, SimulatedSwitch at, Fabric.Host receiver) {
        Map<Fabric.Host, Fabric.Host> flows = new LinkedHashMap<>();
        while (flows.size() < senders) {
            flows.put(addHost(fabric, at), receiver);
        }
        return flows;
    }

    private Fabric.Host addHost(Fabric fabric, SimulatedSwitch at) {
        Fabric.Host host = fabric.addHost(delayNs / 2, at);
        host.transport = host.transport.with(control.maker, List.of(), Map.of());
        host.latenessNs = () -> fabric.random.nextLong(2000);
        if (isJittery) {
            // Up to 100 µs at each waking, and 2 ms at one in 500.
            host.latenessNs =
                    () ->
                            fabric.random.nextInt(500) == 0
                                    ? 2 * MS
                                    : fabric.random.nextLong(MS / 10);
        }
        return host;
    }

    private List<Load> start(Fabric fabric, Map<Fabric.Host, Fabric.Host> flows) {
        fabric.startSwitch();
        fabric.hosts.forEach(host -> host.start(Load.WRITE_BYTES));
        Map<Fabric.Host, Remote> targets = new LinkedHashMap<>();
        flows.forEach((from, to) -> targets.put(from, fabric.dataOf(to.node, from.node)));
        flows.values().forEach(to -> to.workload = () -> {});
        List<Load> loads = new ArrayList<>();
        targets.forEach((from, to) -> loads.add(Load.of(from, control.transport, 0, to)));
        return loads;
    }
}
