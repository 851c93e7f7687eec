package io.ubswitch.lab.inprocess;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.config.QueueConfig;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.topology.Distances;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.PacketFault;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Routes;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Task;
import io.ubswitch.lab.run.Carriage;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.Neighbour;
import io.ubswitch.ports.Carrier;
import io.ubswitch.wire.link.Plength;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The timers and sizes that suit a plan.
 *
 * <p>The protocols' own constants, such as DCQCN's round, were chosen for links of about a gigabit.
 * So the nodes' clock counts <i>ticks</i>, which they take for nanoseconds, and runs so much faster
 * than the lab's that the fastest link looks like one of those. It also times a 400 Gb/s wire to
 * within a bit.
 */
final class Tuning {
    static final int MTU = 4096;

    /** Holds a frame of that payload, so that none is cut in two. */
    static final int DATAGRAM_BYTES = MTU + 256;

    private static final long USUAL_RATE = 1_000_000_000;
    private static final long MOST_TICKS_PER_NS = 2000;
    private static final long SECOND = 1_000_000_000;
    private static final long MOST_TICKS = Long.MAX_VALUE / 4096;
    private static final int LEAST_BUFFER_BYTES = 128 * 1024;
    private static final int LEAST_LINK_WINDOW = 32;
    private static final int MOST_LINK_WINDOW = 1024;
    private static final int MOST_CELLS = 65_535;
    private static final int MOST_TASK_WINDOW_BYTES = 64 << 20;
    private static final List<Integer> ALL_LANES =
            IntStream.range(0, LinkSettings.MAX_LANES).boxed().toList();

    private final Plan plan;
    private final Medium medium;
    private final Settings settings;
    private final long ticksPerNs;
    private final long fastestRate;
    private final long slowestRate;
    private final long longestDelayNs;
    private final long smallestPayload;
    private final int hops;
    private final long fanIn;
    private final List<Integer> laneByPriority;
    private final boolean isSlowed;

    Tuning(Plan plan, Tables tables, Medium medium) {
        this.medium = medium;
        this.plan = plan;
        settings = plan.settings();
        LongSummaryStatistics rates =
                LongStream.concat(
                                plan.cables().stream().mapToLong(Cable::bitsPerSecond),
                                plan.events().stream()
                                        .mapToLong(LinkEvent::bitsPerSecond)
                                        .filter(rate -> rate > 0))
                        .summaryStatistics();
        fastestRate =
                rates.getCount() == 0 ? USUAL_RATE : Math.min(rates.getMax(), medium.topRate());
        slowestRate = Math.min(fastestRate, rates.getMin());
        ticksPerNs = Math.min(MOST_TICKS_PER_NS, Math.ceilDiv(fastestRate, USUAL_RATE));
        longestDelayNs = plan.cables().stream().mapToLong(this::delayNsOf).max().orElse(0);
        smallestPayload = plan.tasks().stream().mapToLong(this::payloadOf).min().orElse(MTU);
        hops = hopsAcross(tables.topology());
        fanIn = fanInOf(plan);
        laneByPriority = Routes.laneByPriority(plan, tables);
        isSlowed = plan.events().stream().anyMatch(event -> event.bitsPerSecond() > 0);
    }

    long ticks(long ns) {
        return ns > NO_DEADLINE / ticksPerNs ? NO_DEADLINE : ns * ticksPerNs;
    }

    long ns(long ticks) {
        return Math.ceilDiv(ticks, ticksPerNs);
    }

    double ticksPerByte(long bitsPerSecond) {
        return bitsPerSecond > fastestRate
                ? 0
                : (double) Byte.SIZE * SECOND * ticksPerNs / bitsPerSecond;
    }

    /** How long a full frame takes on the fastest link. */
    long frameNs() {
        return Math.max(1, ns(frameTicks(fastestRate)));
    }

    /** Within this time, any link that has freed storage has returned its credit. */
    long creditReturnTicks() {
        return 4 * ackDelayTicks(slowestRate, longestDelayNs);
    }

    /** How long a host waits for a peer that is silent. */
    long peerTimeoutTicks() {
        long longestFaultNs =
                plan.faults().stream()
                        .mapToLong(
                                fault ->
                                        fault.effect() instanceof PacketFault.Script script
                                                ? script.delayNs()
                                                : 0)
                        .max()
                        .orElse(0);
        return Math.min(
                MOST_TICKS,
                Math.max(
                        ticks(SECOND + 4 * longestFaultNs),
                        64 * Math.max(retryTicks(), usualRetryTicks())));
    }

    /** Twice what a host's links carry in a round trip, and a piece on its way for each channel. */
    long taskWindowBytes() {
        int channels = plan.tasks().stream().mapToInt(Task::channels).max().orElse(1);
        double roundTripBytes =
                2.0 * hops * (bytesIn(longestDelayNs, fastestRate) + DATAGRAM_BYTES);
        return Math.min(
                MOST_TASK_WINDOW_BYTES, (long) (channels * (2 * roundTripBytes + 2 * 65_536)));
    }

    /** Empty for a link without flow control. */
    Optional<LinkSettings> link(Cable cable, Neighbour self) {
        long rate = Math.min(cable.bitsPerSecond(), fastestRate);
        int socketBytes =
                medium.carrierAt(cable.one())
                        .map(Carrier::receiveBufferBytes)
                        .orElse(Integer.MAX_VALUE);
        return settings.get(Settings.FLOW_CONTROL) == Settings.FlowControl.NONE
                ? Optional.empty()
                : Optional.of(
                        link(
                                rate,
                                isSlowed ? slowestRate : rate,
                                delayNsOf(cable),
                                socketBytes,
                                self));
    }

    /** Between an endpoint and its own switch. */
    LinkSettings innerLink(Neighbour self) {
        return link(fastestRate, fastestRate, 0, Integer.MAX_VALUE, self);
    }

    QueueSettings queues() {
        QueueConfig usual = QueueConfig.DEFAULT;
        long chosen = settings.get(Settings.BUFFER);
        int limitBytes = chosen == Settings.AUTOMATIC ? usual.limitBytes() : (int) chosen;
        return new QueueSettings(
                limitBytes,
                priorityLanes(ALL_LANES),
                settings.get(Settings.WEIGHTS),
                new MarkSettings(
                        Math.min(usual.markFromBytes(), limitBytes / 4),
                        Math.min(usual.markAllBytes(), limitBytes),
                        false),
                QueueSettings.UNPACED);
    }

    /** With retransmission off, the first wait is the last. */
    TransportSettings transport() {
        long peer = peerTimeoutTicks();
        long first =
                settings.get(Settings.RETRANSMISSION) == Settings.Repair.OFF ? peer : retryTicks();
        return new TransportSettings(
                MTU,
                TransportSettings.LARGEST_WINDOW,
                Math.min(Simulation.MS, first / 4),
                new TransportSettings.Timeouts(
                        first, first, Math.max(8 * first, peer / 1024), peer),
                Carriage.congestionControl(settings),
                priorityLanes(
                        plan.tasks().stream()
                                .map(task -> laneByPriority.get(task.priority()))
                                .distinct()
                                .sorted()
                                .toList()),
                settings.get(Settings.WEIGHTS));
    }

    List<Integer> laneByPriority() {
        return laneByPriority;
    }

    private List<Integer> priorityLanes(List<Integer> lanes) {
        return settings.get(Settings.SCHEDULER) == Settings.Scheduler.PRIORITY ? lanes : List.of();
    }

    private LinkSettings link(
            long rate, long leastRate, long delayNs, int socketBytes, Neighbour self) {
        double roundTripBytes = 2 * (bytesIn(delayNs, rate) + DATAGRAM_BYTES);
        long chosen = settings.get(Settings.BUFFER);
        int laneBytes =
                (int)
                        (chosen == Settings.AUTOMATIC
                                ? Math.clamp(
                                        3 * roundTripBytes,
                                        LEAST_BUFFER_BYTES,
                                        Settings.MAX_BUFFER_BYTES)
                                : chosen);
        int lanes = settings.get(Settings.LANES);
        int cellShift = 3;
        while ((long) lanes * laneBytes / (Plength.FLIT_BYTES << cellShift) > MOST_CELLS) {
            cellShift++;
        }
        int window =
                Math.clamp(
                        (long) (2 * roundTripBytes / smallestPayload),
                        LEAST_LINK_WINDOW,
                        MOST_LINK_WINDOW);
        long ackDelay = ackDelayTicks(leastRate, delayNs);
        long keepAlive = Math.min(MOST_TICKS, Math.max(ticks(SECOND / 4), 16 * ackDelay));
        return new LinkSettings(
                lanes,
                laneBytes,
                1 << cellShift,
                DATAGRAM_BYTES,
                socketBytes,
                window * DATAGRAM_BYTES,
                ackDelay,
                keepAlive,
                16 * keepAlive,
                new LinkOptions(
                        self,
                        settings.get(Settings.FLOW_CONTROL) == Settings.FlowControl.SHARED,
                        LinkOptions.NEVER_QUIET,
                        null));
    }

    private long retryTicks() {
        long chosen = settings.get(Settings.RETRY_TIMEOUT);
        return chosen == Settings.AUTOMATIC ? usualRetryTicks() : ticks(chosen);
    }

    /**
     * Longer than a round trip through a full buffer at every hop, and one of each other sender.
     */
    private long usualRetryTicks() {
        double bufferTicks =
                Math.max(LEAST_BUFFER_BYTES, settings.get(Settings.BUFFER))
                        * ticksPerByte(slowestRate);
        double ticks =
                4.0 * hops * (2.0 * ticks(longestDelayNs) + bufferTicks)
                        + 2.0 * fanIn * bufferTicks;
        return Math.clamp(
                (long) ticks, TransportSettings.Timeouts.defaults(0).firstNs(), MOST_TICKS);
    }

    /** A link polls its peer after twice this, so it exceeds a round trip. */
    private long ackDelayTicks(long rate, long delayNs) {
        return Math.min(MOST_TICKS / 16, 2 * ticks(delayNs) + 128 * frameTicks(rate));
    }

    private long frameTicks(long rate) {
        return (long) (DATAGRAM_BYTES * ticksPerByte(rate));
    }

    private long delayNsOf(Cable cable) {
        return cable.delayNs()
                + Math.max(
                        plan.nodes().get(cable.one().node()).forwardDelayNs(),
                        plan.nodes().get(cable.other().node()).forwardDelayNs());
    }

    private long payloadOf(Task task) {
        int usual =
                task.operation().bypasses()
                        ? Math.min(
                                settings.get(Settings.LOAD_SIZE), settings.get(Settings.STORE_SIZE))
                        : MTU;
        return Math.clamp(task.bytes(), 64, usual);
    }

    /** At least as many as the hosts that send to any one. */
    private static long fanInOf(Plan plan) {
        int[] arrivals = new int[plan.nodes().size()];
        plan.tasks()
                .forEach(
                        task ->
                                arrivals[
                                        task.operation().fetches()
                                                ? task.source()
                                                : task.destination()]++);
        return Math.min(
                Arrays.stream(arrivals).max().orElse(0),
                plan.nodes().stream().filter(Node::isHost).count());
    }

    private static double bytesIn(long ns, long bitsPerSecond) {
        return (double) ns * bitsPerSecond / Byte.SIZE / SECOND;
    }

    /**
     * The distance to the farthest node from the first of each island, which is at least half the
     * diameter.
     */
    private static int hopsAcross(Topology topology) {
        Distances distances = Distances.overAllLinks(topology);
        var reached = new BitSet();
        int most = 1;
        for (int first = 0; first < topology.nodeCount(); first = reached.nextClearBit(first)) {
            distances.from(first);
            for (int index = 0; index < distances.reachedCount(); index++) {
                int node = distances.reachedNode(index);
                reached.set(node);
                most = Math.max(most, distances.hops(node));
            }
        }
        return most;
    }
}
