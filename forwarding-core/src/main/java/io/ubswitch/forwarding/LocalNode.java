package io.ubswitch.forwarding;

import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The switch as a node of the fabric (§5.3.2.3): it takes the frames addressed to the switch, and
 * sends the switch's own. One thread uses it, which need not be a shard's, so answering may be slow
 * and may allocate. Both directions are bounded, and forwarding never waits for either.
 */
public final class LocalNode {
    /** The ingress port of a frame that the switch made itself. */
    public static final int SELF = -1;

    /** Takes a frame for the switch's CNA, or for a neighbour (CFG 5). */
    public interface Receiver {
        /** The bytes are valid only during the call. */
        void onFrame(int ingressPort, MemorySegment buffer, long offset, int length);
    }

    private final SharedState shared;
    private final List<Mailslot> fromShards;
    private final List<Mailslot> toShards;
    private Router router;

    LocalNode(SharedState shared, List<Mailslot> from, List<Mailslot> to) {
        this.shared = shared;
        router = new Router(shared.settings, shared);
        fromShards = from;
        toShards = to;
    }

    void refit() {
        router = new Router(shared.settings, shared);
    }

    /** Passes on every frame that has arrived, and returns how many. */
    public int poll(Receiver receiver) {
        int count = 0;
        for (Mailslot ring : fromShards) {
            count +=
                    ring.deliverTo(
                            (slot, _, _) -> {
                                receiver.onFrame(
                                        Origin.port(slot.origin),
                                        slot.buffer,
                                        slot.offset,
                                        slot.length);
                                return true;
                            });
        }
        return count;
    }

    /**
     * The {@link Verdict} on a frame that came in by this port, from the code that forwards. The
     * frame is changed as forwarding would change it, but not sent.
     */
    public int route(int ingressPort, MemorySegment buffer, long offset, int length) {
        router.beginBatch();
        return router.route(
                buffer, offset, length, ingressPort == SELF ? shared.ports.length : ingressPort);
    }

    /** Sends a whole frame by this port, or returns false if its shard is too far behind. */
    public boolean send(int egressPort, MemorySegment buffer, long offset, int length) {
        if (length < Lph.LENGTH || Lph.frameLength(buffer, offset) != length) {
            throw new IllegalArgumentException("the frame's length disagrees with its PLENGTH");
        }
        Mailslot ring = toShards.get(shared.shardByPort[egressPort]);
        boolean isTaken =
                ring.offer(
                        buffer, offset, length, Origin.of(shared.ports.length, 0, 0), egressPort);
        ring.flush();
        return isTaken;
    }
}
