package io.ubswitch.forwarding;

import io.ubswitch.forwarding.queue.FrameQueue;
import java.lang.foreign.MemorySegment;

/**
 * The way from a shard to another, or to its lookup thread. What does not fit the ring stays in
 * order in a backlog, and the sending shard receives no more until that has drained; the receiving
 * shard always drains its rings, so the two cannot deadlock.
 */
final class Crossing implements EgressStage.Target {
    private final Mailslot ring;
    private final FrameQueue backlog;

    Crossing(Mailslot ring, FrameQueue backlog) {
        this.ring = ring;
        this.backlog = backlog;
    }

    @Override
    public void accept(FrameSlot slot) {
        add(slot.buffer, slot.offset, slot.length, slot.origin, slot.egressPort);
    }

    void add(MemorySegment buffer, long offset, int length, int origin, int egressPort) {
        if (backlog.isEmpty() && ring.offer(buffer, offset, length, origin, egressPort)) {
            return;
        }
        long tag = (long) egressPort << Integer.SIZE | origin;
        if (!backlog.add(buffer, offset, length, tag)) {
            throw new IllegalStateException("a crossing's backlog outgrew all that a shard holds");
        }
    }

    /** Ends the sender's batch, and returns true if no backlog is left. */
    boolean flush() {
        while (!backlog.isEmpty() && offerHead(backlog.headTag())) {
            backlog.remove();
        }
        ring.flush();
        return backlog.isEmpty();
    }

    private boolean offerHead(long tag) {
        return ring.offer(
                backlog.memory(),
                backlog.headOffset(),
                backlog.headLength(),
                (int) tag,
                (int) (tag >> Integer.SIZE));
    }
}
