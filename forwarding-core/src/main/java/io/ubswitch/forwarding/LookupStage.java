package io.ubswitch.forwarding;

import com.lmax.disruptor.EventPoller;
import io.ubswitch.forwarding.route.Lookahead;

/**
 * A shard's route lookup, for a thread of its own. It only writes each frame's {@link Verdict} into
 * the ring; counters, credits and taps stay with the shard's thread, which takes the frames back in
 * the order in which it gave them.
 */
public final class LookupStage {
    static final int RING_SLOTS = 1024;

    private final SharedState shared;
    private final Runnable wakeShard;
    private final FrameRing ring = new FrameRing(RING_SLOTS);
    private final EventPoller<FrameSlot> lookaheadPoller = ring.addStage();
    private final EventPoller<FrameSlot> routePoller = ring.addStage();
    private final Lookahead lookahead = new Lookahead(RING_SLOTS);
    private final EventPoller.Handler<FrameSlot> noteStage = this::note;
    private final EventPoller.Handler<FrameSlot> routeStage = this::route;
    private Router router;

    LookupStage(SharedState shared, Runnable wakeShard) {
        this.shared = shared;
        this.wakeShard = wakeShard;
        router = new Router(shared.settings, shared);
    }

    /** Routes the frames that wait, and returns how many. It has no timers. */
    public int doWork() {
        if (FrameRing.poll(lookaheadPoller, noteStage) == 0) {
            return 0;
        }
        // Only now, so that no frame meets routes that had been replaced when it arrived.
        router.beginBatch();
        lookahead.run(router.routes());
        int frames = FrameRing.poll(routePoller, routeStage);
        wakeShard.run();
        return frames;
    }

    FrameRing ring() {
        return ring;
    }

    void refit() {
        router = new Router(shared.settings, shared);
    }

    private boolean note(FrameSlot slot, long sequence, boolean endOfBatch) {
        lookahead.add(slot.buffer, slot.offset, slot.length);
        return true;
    }

    /** A trace tells of the very routes that decided, so a traced frame is left to the shard. */
    private boolean route(FrameSlot slot, long sequence, boolean endOfBatch) {
        if (!Origin.isTraced(slot.origin)) {
            slot.egressPort =
                    router.route(slot.buffer, slot.offset, slot.length, Origin.port(slot.origin));
        }
        return true;
    }
}
