package io.ubswitch.forwarding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.policy.LaneMaps;
import io.ubswitch.forwarding.policy.Partitions;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.Neighbour;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.link.SimulatedWire;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** The far end of one port of a {@link Bench}. */
final class Host implements LinkListener {
    static final int LANE_CELLS = 400;
    static final int LANE_BYTES = LANE_CELLS * 160;

    private static final LinkSettings LINK =
            LinkSettings.defaults(1472, 425_984).withLanes(16, LANE_BYTES);

    final int index;
    SimulatedWire toSwitch;
    final SimulatedWire fromSwitch;
    final List<byte[]> received = new ArrayList<>();
    Partitions partitions = Partitions.OPEN;
    LaneMaps lanes = LaneMaps.NONE;
    boolean isTrusted = true;
    boolean isDrained;

    /** Set if this is no host but one end of a link between switches. */
    Host otherEnd;

    QueueSettings queues = Bench.QUEUES;
    int laneCount = 16;

    /** Lanes whose frames this host takes but never finishes with. */
    int stalledLanes;

    boolean isPaused;
    long failoverNs = LinkOptions.NEVER_QUIET;

    private final Bench bench;
    private final boolean isReliable;
    private final List<Queue<byte[]>> toSend =
            Stream.<Queue<byte[]>>generate(ArrayDeque::new).limit(16).toList();
    private final int[] heldCredit = new int[16];
    private Link link;

    Host(Bench bench, int index, boolean isReliable) {
        this.bench = bench;
        this.index = index;
        this.isReliable = isReliable;
        toSwitch = new SimulatedWire(() -> bench.fabric.nowNs, 10_000, bench.random);
        fromSwitch = new SimulatedWire(() -> bench.fabric.nowNs, 10_000, bench.random);
    }

    int cna() {
        return 0x000201 + 0x1000 * bench.index + index;
    }

    PortSettings portSettings() {
        restart();
        return currentSettings();
    }

    /** Puts this host's fields in force on its port, whose link goes on. */
    void reconfigure() {
        bench.setPort(index, currentSettings());
    }

    private PortSettings currentSettings() {
        return new PortSettings(
                "p" + index,
                fromSwitch,
                (sink, listener) -> link(LINK.withOptions(switchOptions()), sink, listener),
                isReliable ? 16L * LANE_BYTES : 0,
                new PortPolicy(partitions, lanes, isTrusted),
                queues,
                isDrained);
    }

    void joinTo(Host other) {
        otherEnd = other;
        other.otherEnd = this;
        toSwitch = other.fromSwitch;
        other.toSwitch = fromSwitch;
    }

    void close() {
        link.close();
    }

    void askToBeAvoided() {
        link.setDraining(true);
    }

    void restart() {
        link = link(LINK.withLanes(laneCount, LANE_BYTES), toSwitch, this);
        Arrays.fill(heldCredit, 0);
    }

    void send(byte[] frame) {
        toSend.get(Frames.laneOf(frame)).add(frame);
    }

    List<byte[]> send(int count, IntFunction<byte[]> frameBySerial) {
        List<byte[]> frames = new ArrayList<>();
        for (int serial = 0; serial < count; serial++) {
            frames.add(frameBySerial.apply(serial));
            send(frames.getLast());
        }
        return frames;
    }

    void sendDatagram(byte[] bytes) {
        toSwitch.send(MemorySegment.ofArray(bytes), 0, bytes.length);
    }

    int unsentFrames() {
        return toSend.stream().mapToInt(Queue::size).sum();
    }

    List<byte[]> receivedOn(int lane) {
        return received.stream().filter(frame -> Frames.laneOf(frame) == lane).toList();
    }

    void setFaults(double rate) {
        toSwitch.setFaults(rate, rate, rate);
        fromSwitch.setFaults(rate, rate, rate);
    }

    SwitchPort port() {
        return bench.core.ports().get(index);
    }

    /** The reasons that are not zero on this host's port. */
    Map<DropReason, Long> drops() {
        Map<DropReason, Long> drops = new EnumMap<>(DropReason.class);
        for (DropReason reason : DropReason.values()) {
            drops.put(reason, port().drops().get(reason));
        }
        drops.values().removeIf(count -> count == 0);
        return drops;
    }

    void assertAllCreditIsBack() {
        Link far = otherEnd == null ? link : otherEnd.port().link();
        if (far instanceof ReliableLink own && port().link() instanceof ReliableLink switches) {
            for (int lane = 0; lane < laneCount; lane++) {
                assertThat(own.availableCells(lane)).isEqualTo(LANE_CELLS);
                assertThat(switches.availableCells(lane)).isEqualTo(LANE_CELLS);
            }
            assertThat(own.awaitsAck() || switches.awaitsAck()).isFalse();
        }
    }

    long step() {
        if (isPaused || otherEnd != null) {
            return Link.NO_DEADLINE;
        }
        fromSwitch.deliverTo(link);
        for (int lane = 0; lane < 16; lane++) {
            if (heldCredit[lane] > 0 && (stalledLanes >> lane & 1) == 0) {
                link.release(lane, heldCredit[lane]);
                heldCredit[lane] = 0;
            }
        }
        boolean hasSent;
        do {
            hasSent = false;
            for (int lane = 0; lane < 16; lane++) {
                hasSent |= sendOne(lane);
            }
        } while (hasSent);
        link.flush(bench.fabric.nowNs);
        return link.nextDeadlineNs();
    }

    long nextArrivalNs() {
        long hereNs = isPaused ? Link.NO_DEADLINE : fromSwitch.nextArrivalNs();
        return Math.min(hereNs, toSwitch.nextArrivalNs());
    }

    @Override
    public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
        received.add(buffer.asSlice(offset, length).toArray(JAVA_BYTE));
        heldCredit[Frames.laneOf(received.getLast())] += credit;
    }

    private LinkOptions switchOptions() {
        return new LinkOptions(
                Neighbour.ofSwitch("sw" + bench.index, index), false, failoverNs, null);
    }

    private boolean sendOne(int lane) {
        byte[] frame = toSend.get(lane).peek();
        if (frame == null || !link.canSend(lane, frame.length)) {
            return false;
        }
        link.send(MemorySegment.ofArray(toSend.get(lane).remove()), 0, frame.length);
        return true;
    }

    private Link link(LinkSettings settings, DatagramSink wire, LinkListener listener) {
        return isReliable
                ? new ReliableLink(settings, wire, listener, Arena.ofAuto(), bench.random)
                : new RawLink(wire, listener, Arena.ofAuto());
    }
}
