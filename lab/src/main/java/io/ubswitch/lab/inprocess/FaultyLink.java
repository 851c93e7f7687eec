package io.ubswitch.lab.inprocess;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.link.Link;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * Loses or delays frames before its link has them, so that only the transport can make up for it.
 */
final class FaultyLink extends LinkWrapper {
    private record Held(long dueTicks, long order, MemorySegment frame) {}

    private final Simulation simulation;
    private final FaultRules.AtPort rules;
    private final MemorySegment scratch;
    private final PriorityQueue<Held> held =
            new PriorityQueue<>(
                    Comparator.comparingLong(Held::dueTicks).thenComparingLong(Held::order));
    private long heldCount;

    FaultyLink(Link link, FaultRules.AtPort rules, Simulation simulation) {
        super(link);
        this.rules = rules;
        this.simulation = simulation;
        scratch = simulation.memory().allocate(Lph.MAX_FRAME_LENGTH);
    }

    @Override
    public boolean hasRoom() {
        return inner.hasRoom();
    }

    @Override
    public boolean canSend(int lane, int frameLength) {
        releaseDue();
        return inner.canSend(lane, frameLength);
    }

    @Override
    public void send(MemorySegment buffer, long offset, int frameLength) {
        long delayTicks = rules.judge(buffer, offset, frameLength);
        if (delayTicks == 0) {
            inner.send(buffer, offset, frameLength);
        } else if (delayTicks != FaultRules.LOST) {
            var copy =
                    MemorySegment.ofArray(buffer.asSlice(offset, frameLength).toArray(JAVA_BYTE));
            held.add(new Held(simulation.nowNs() + delayTicks, heldCount++, copy));
        }
    }

    @Override
    public MemorySegment sendBuffer() {
        return scratch;
    }

    @Override
    public long claim(int frameLength) {
        return 0;
    }

    @Override
    public void commit(int frameLength) {
        send(scratch, 0, frameLength);
    }

    @Override
    public void flush(long nowNs) {
        releaseDue();
        inner.flush(nowNs);
    }

    /** A frame that is due already waits for the link, which has a deadline or will get credit. */
    @Override
    public long nextDeadlineNs() {
        Held next = held.peek();
        boolean isAhead = next != null && next.dueTicks() > simulation.nowNs();
        return Math.min(
                inner.nextDeadlineNs(), next != null && isAhead ? next.dueTicks() : NO_DEADLINE);
    }

    private void releaseDue() {
        for (Held next = held.peek();
                next != null && next.dueTicks() <= simulation.nowNs();
                next = held.peek()) {
            int length = (int) next.frame().byteSize();
            if (!inner.canSend(Lph.vl(next.frame(), 0), length)) {
                return;
            }
            inner.send(held.remove().frame(), 0, length);
        }
    }
}
