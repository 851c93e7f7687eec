package io.ubswitch.lab.inprocess;

import static java.util.Objects.requireNonNull;

import io.ubswitch.lab.sim.Alarm;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.ReliableLink;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a link. It sends one datagram after another at its rate, and each arrives a
 * delay after its last bit.
 */
final class Wire extends Alarm implements DatagramSink {
    private final Simulation simulation;
    private final Datagram.Pool pool;
    private final long delayTicks;
    private final @Nullable DatagramSink carrier;
    private @Nullable Station receiver;
    private @Nullable ReliableLink sender;
    private int receiverPort;
    private double ticksPerByte;
    private long freeTicks;
    private long busyTicks;
    private @Nullable Datagram first;
    private @Nullable Datagram last;

    /** With a carrier, datagrams go into that instead of arriving. */
    Wire(
            Simulation simulation,
            Datagram.Pool pool,
            double ticksPerByte,
            long delayTicks,
            @Nullable DatagramSink carrier) {
        this.carrier = carrier;
        this.simulation = simulation;
        this.pool = pool;
        this.ticksPerByte = ticksPerByte;
        this.delayTicks = delayTicks;
    }

    void leadTo(Station station, int port) {
        receiver = station;
        receiverPort = port;
    }

    void leadFrom(ReliableLink link) {
        sender = link;
    }

    /** It holds for what is sent from now on. */
    void setTicksPerByte(double value) {
        ticksPerByte = value;
    }

    long ticksFor(int bytes) {
        return (long) Math.ceil(bytes * ticksPerByte);
    }

    /** When it will have sent all that it was given. */
    long freeTicks() {
        return freeTicks;
    }

    /** How long it has spent sending. */
    long busyTicks() {
        return busyTicks;
    }

    /** Whether datagrams go straight to a carrier, in batches. */
    boolean isDirect() {
        return carrier != null && ticksPerByte == 0 && delayTicks == 0 && first == null;
    }

    void loseAll() {
        while (first != null) {
            pool.giveBack(removeFirst(first));
        }
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        if (carrier != null && isDirect()) {
            carrier.send(buffer, offset, length);
            return;
        }
        long ticks = ticksFor(length);
        busyTicks += ticks;
        freeTicks = Math.max(freeTicks, simulation.nowNs()) + ticks;
        Datagram datagram =
                isKept(buffer)
                        ? pool.viewOf(buffer, offset, length)
                        : pool.copyOf(buffer, offset, length);
        datagram.arrivalTicks = freeTicks + delayTicks;
        if (last == null) {
            first = datagram;
            simulation.ringBy(this, datagram.arrivalTicks);
        } else {
            last.next = datagram;
        }
        last = datagram;
    }

    @Override
    public void flush() {
        if (carrier != null) {
            carrier.flush();
        }
    }

    @Override
    protected void ring() {
        if (first != null && first.arrivalTicks <= simulation.nowNs()) {
            Datagram arrived = removeFirst(first);
            if (carrier == null) {
                requireNonNull(receiver).receive(receiverPort, arrived);
            } else {
                carrier.send(arrived.buffer, arrived.offset, arrived.length);
                carrier.flush();
            }
            pool.giveBack(arrived);
        }
        if (first != null) {
            simulation.ringBy(this, first.arrivalTicks);
        }
    }

    /**
     * A reliable link keeps its data until it is acknowledged, so that needs no copy. The receiver
     * may change it in place, since a simulated wire loses nothing short of a cut, which ends the
     * session.
     */
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    private boolean isKept(MemorySegment buffer) {
        return carrier == null && sender != null && buffer == sender.sendBuffer() && sender.isUp();
    }

    private Datagram removeFirst(Datagram head) {
        first = head.next;
        last = first == null ? null : last;
        return head;
    }
}
