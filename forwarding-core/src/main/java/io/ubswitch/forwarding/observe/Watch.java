package io.ubswitch.forwarding.observe;

import com.lmax.disruptor.Sequence;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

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
    private final int kindBits;
    private final boolean picksAll;
    private final Sequence[] lostByShard;
    private volatile long endNs;
    private long taken;

    Watch(Plan plan, SightingRing[] rings, LongSupplier clock) {
        this.plan = plan;
        this.rings = rings;
        this.clock = clock;
        startNs = clock.getAsLong();
        endNs = startNs + plan.durationNs();
        toPick = new AtomicLong(plan.count());
        kindBits = plan.kinds().stream().mapToInt(kind -> 1 << kind.ordinal()).sum();
        picksAll = plan.filter().equals(FrameFilter.ALL);
        lostByShard = Stream.of(rings).map(_ -> new Sequence(0)).toArray(Sequence[]::new);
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
        return Stream.of(lostByShard).mapToLong(Sequence::get).sum();
    }

    /** Whether it may still want a frame. */
    boolean isOpen() {
        return !hasExpired() && (plan.follows() || toPick.get() > 0);
    }

    boolean picks(Sighting.Kind kind, String port, MemorySegment frame, long offset, int length) {
        return (kindBits >> kind.ordinal() & 1) != 0
                && toPick.get() > 0
                && (picksAll || plan.filter().passes(port, frame, offset, length));
    }

    /** Counts a loss if not. This is all that a reader who is stuck costs. */
    boolean hasRoom(int shard) {
        boolean isStuck = rings[shard].isStillFull();
        if (isStuck) {
            countLoss(shard);
        }
        return !isStuck;
    }

    /** Returns true if the note was taken. */
    boolean add(int shard, Note note) {
        boolean isPick = (kindBits >> note.kind.ordinal() & 1) != 0;
        if (note.timeNs >= endNs
                || (isPick && toPick.getAndUpdate(left -> Math.max(0, left - 1)) == 0)) {
            return false;
        }
        boolean hasRoom = rings[shard].offer(note, plan.snapBytes());
        if (!hasRoom) {
            countLoss(shard);
            toPick.addAndGet(isPick ? 1 : 0);
        }
        return hasRoom;
    }

    private void countLoss(int shard) {
        lostByShard[shard].set(lostByShard[shard].get() + 1);
    }
}
