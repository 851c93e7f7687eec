package io.ubswitch.lab.inprocess;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.link.DownCause;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.RawLink;
import java.lang.foreign.MemorySegment;

/**
 * The physical layer under a link. It takes a frame only when the wire is nearly free, so that
 * frames wait in their node's lanes, where they are scheduled and marked. It also notices at once
 * that its cable is cut.
 */
final class Transmitter extends LinkWrapper {
    private final Simulation simulation;
    private final Wire wire;
    private final LinkListener listener;
    private final Traffic traffic;
    private boolean isCut;
    private long unflushedTicks;
    private long wakeTicks;
    private long frames;
    private long bytes;

    /** What all transmitters of one kind have sent. */
    static final class Traffic {
        long frames;
    }

    Transmitter(
            Link link, LinkListener listener, Wire wire, Simulation simulation, Traffic traffic) {
        super(link);
        this.listener = listener;
        this.wire = wire;
        this.simulation = simulation;
        this.traffic = traffic;
    }

    long frames() {
        return frames;
    }

    long bytes() {
        return bytes;
    }

    /** A link without sessions says nothing of itself, so then its node is told from here. */
    void setCut(boolean value) {
        boolean wasUp = isUp();
        isCut = value;
        if (isCut) {
            wire.loseAll();
            inner.onPeerUnreachable();
        }
        if (inner.isUp() && wasUp && isCut) {
            listener.onDown(DownCause.PEER_UNREACHABLE);
        } else if (inner.isUp() && !wasUp && !isCut) {
            listener.onUp();
        }
    }

    @Override
    public boolean isUp() {
        return !isCut && inner.isUp();
    }

    @Override
    public boolean hasRoom() {
        return isWireReady() && inner.hasRoom();
    }

    @Override
    public boolean canSend(int lane, int frameLength) {
        if (!isWireReady()) {
            return false;
        }
        // Frames that shared a datagram would all arrive with the last. But a timer that is due
        // could end the session, which the caller does not expect here.
        if (unflushedTicks > 0 && simulation.nowNs() < inner.nextDeadlineNs()) {
            flush(simulation.nowNs());
        }
        return inner.canSend(lane, frameLength);
    }

    @Override
    public void send(MemorySegment buffer, long offset, int frameLength) {
        inner.send(buffer, offset, frameLength);
        onSent(frameLength);
    }

    @Override
    public MemorySegment sendBuffer() {
        return inner.sendBuffer();
    }

    @Override
    public long claim(int frameLength) {
        return inner.claim(frameLength);
    }

    @Override
    public void commit(int frameLength) {
        inner.commit(frameLength);
        onSent(frameLength);
    }

    @Override
    public void flush(long nowNs) {
        unflushedTicks = 0;
        if (!isCut) {
            inner.flush(nowNs);
        }
    }

    @Override
    public long nextDeadlineNs() {
        long deadline = isCut ? NO_DEADLINE : inner.nextDeadlineNs();
        return wakeTicks > simulation.nowNs() ? Math.min(wakeTicks, deadline) : deadline;
    }

    /**
     * One frame may wait behind the one being sent, so a stream at the wire's own rate never
     * queues.
     */
    private boolean isWireReady() {
        long nowTicks = simulation.nowNs();
        long freeTicks = Math.max(nowTicks, wire.freeTicks()) + unflushedTicks;
        if (freeTicks - nowTicks > wire.ticksFor(Tuning.DATAGRAM_BYTES)) {
            wakeTicks = freeTicks;
            return false;
        }
        return !isCut;
    }

    /** A raw link has put the frame on the wire already. */
    private void onSent(int frameLength) {
        unflushedTicks +=
                inner instanceof RawLink || wire.isDirect()
                        ? 0
                        : Math.max(1, wire.ticksFor(frameLength));
        frames++;
        bytes += frameLength;
        traffic.frames++;
    }
}
