package io.ubswitch.forwarding.observe;

import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** A capture or a live trace. Forwarding threads feed it, and one thread at a time reads it. */
public final class Watch {
    /**
     * What to watch.
     *
     * @param kinds the sightings that the filter picks from
     * @param follows whether all that becomes of a picked frame is reported too
     * @param count how many frames to pick
     */
    public record Plan(
            FrameFilter filter,
            Set<Sighting.Kind> kinds,
            boolean follows,
            int snapBytes,
            long count,
            long durationNs) {
        /** As a count or a duration: over a century, yet safe to add to the time. */
        public static final long NO_LIMIT = Long.MAX_VALUE / 2;
    }

    final Plan plan;
    final SightingRing[] rings;
    private final LongSupplier clock;
    private final long startNs;
    private final AtomicLong toPick;
    private final AtomicLong lost = new AtomicLong();
    private volatile long endNs;
    private long taken;

    Watch(Plan plan, SightingRing[] rings, LongSupplier clock) {
        this.plan = plan;
        this.rings = rings;
        this.clock = clock;
        startNs = clock.getAsLong();
        endNs = startNs + plan.durationNs();
        toPick = new AtomicLong(plan.count());
    }

    /** Passes on the oldest sighting, whose bytes are valid during the call, if there is one. */
    public boolean next(Consumer<Sighting> reader) {
        long before = taken;
        // Without this bound, a frame could be read leaving one shard before it entered another.
        long untilNs = clock.getAsLong();
        Consumer<Sighting> ownOnly =
                sighting -> {
                    if (sighting.timeNs() >= startNs) { // The rings served an earlier watch.
                        taken++;
                        reader.accept(sighting);
                    }
                };
        boolean hasMore = true;
        while (hasMore && taken == before) {
            hasMore = SightingRing.takeOldest(rings, untilNs, ownOnly);
        }
        return hasMore;
    }

    /** Whether its time is up, so that nothing more is added. */
    public boolean hasExpired() {
        return clock.getAsLong() >= endNs;
    }

    /** Ends its time now. What it holds can still be read. */
    public void expire() {
        endNs = Math.min(endNs, clock.getAsLong());
    }

    /** The sightings that found no room, because the reader was too slow. */
    public long lost() {
        return lost.get();
    }

    /** Returns true if the frame was picked. */
    boolean consider(int shard, Note note) {
        if (note.timeNs >= endNs
                || !plan.kinds().contains(note.kind)
                || !plan.filter().passes(note)
                || toPick.getAndUpdate(left -> Math.max(0, left - 1)) == 0) {
            return false;
        }
        boolean isPicked = add(shard, note);
        if (!isPicked) {
            toPick.incrementAndGet();
        }
        return isPicked;
    }

    void follow(int shard, Note note) {
        if (note.timeNs < endNs) {
            add(shard, note);
        }
    }

    private boolean add(int shard, Note note) {
        boolean hasRoom = rings[shard].offer(note, plan.snapBytes());
        if (!hasRoom) {
            lost.incrementAndGet();
        }
        return hasRoom;
    }
}
