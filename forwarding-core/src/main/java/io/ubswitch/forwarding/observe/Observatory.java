package io.ubswitch.forwarding.observe;

import java.lang.foreign.SegmentAllocator;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a switch's shards leave what they see for other threads: sampled drops and link events
 * always, and frames while somebody watches. It holds no memory until it is opened.
 */
public final class Observatory {
    public static final int MAX_WATCHES = 4;

    /** Enough for the longest chain of headers. */
    public static final int HEAD_BYTES = 256;

    private static final int REPORT_SLOTS = 1024;
    private static final int WATCH_SLOTS = 32_768;
    private static final int WATCH_BYTES = 16 << 20;

    /** Link events have rings of their own, so that drops cannot crowd them out. */
    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
    private record Opened(
            LongSupplier clock, SegmentAllocator memory, SightingRing[] dropsThenLinks) {}

    private final int shardCount;
    private final AtomicLong lostReports = new AtomicLong();

    /** Kept for the next watch, since only a full collection would free their memory. */
    private final Deque<SightingRing[]> spareRings = new ArrayDeque<>();

    private volatile @Nullable Opened opened;
    private volatile Runnable onReport = () -> {};

    @SuppressWarnings("VolatileArrayField") // Replaced whole, never changed.
    private volatile Watch[] watches = {};

    public Observatory(int shardCount) {
        this.shardCount = shardCount;
    }

    public Tap tap(int shard) {
        return new Tap(this, shard);
    }

    /** Reports are kept from now on, with the time of this clock, which never goes back. */
    public void open(LongSupplier clock, SegmentAllocator memory) {
        var rings = new SightingRing[2 * shardCount];
        Arrays.setAll(
                rings, _ -> new SightingRing(REPORT_SLOTS, REPORT_SLOTS * HEAD_BYTES, memory));
        opened = new Opened(clock, memory, rings);
    }

    public long nowNs() {
        Opened now = opened;
        return now == null ? 0 : now.clock.getAsLong();
    }

    /** Forwarding threads call this after each report, so it must not block. */
    public void onReport(Runnable wakeReader) {
        onReport = wakeReader;
    }

    /**
     * Passes on the drops and link events so far, in order. One thread at a time may call this.
     *
     * @return how many found no room since the last call
     */
    public long takeReports(Consumer<Sighting> reader) {
        Opened now = opened;
        long untilNs = nowNs();
        boolean hasMore = true;
        while (now != null && hasMore) {
            hasMore = SightingRing.takeOldest(now.dropsThenLinks, untilNs, reader);
        }
        return lostReports.getAndSet(0);
    }

    /**
     * Begins a watch, unless there are {@link #MAX_WATCHES}, or it would be a second one that
     * follows frames: a frame has one bit to say that it is followed.
     */
    public synchronized Optional<Watch> begin(Watch.Plan plan) {
        Opened now = opened;
        if (now == null) {
            throw new IllegalStateException("the observatory was never opened");
        }
        if (watches.length == MAX_WATCHES
                || (plan.follows() && Stream.of(watches).anyMatch(each -> each.plan.follows()))) {
            return Optional.empty();
        }
        SightingRing[] rings = spareRings.poll();
        if (rings == null) {
            rings = new SightingRing[shardCount];
            Arrays.setAll(rings, _ -> new SightingRing(WATCH_SLOTS, WATCH_BYTES, now.memory));
        }
        var watch = new Watch(plan, rings, now.clock);
        watches = Stream.concat(Stream.of(watches), Stream.of(watch)).toArray(Watch[]::new);
        return Optional.of(watch);
    }

    /** Ends a watch, once. It must not be read afterwards. */
    public synchronized void end(Watch watch) {
        watch.expire();
        watches = Stream.of(watches).filter(each -> !each.equals(watch)).toArray(Watch[]::new);
        boolean hasMore = true;
        while (hasMore) {
            hasMore = watch.next(_ -> {});
        }
        spareRings.push(watch.rings);
    }

    Watch[] watches() {
        return watches;
    }

    void report(int shard, Note note) {
        Opened now = opened;
        if (now != null) {
            int ring = note.kind == Sighting.Kind.DROPPED ? shard : shardCount + shard;
            if (!now.dropsThenLinks[ring].offer(note, HEAD_BYTES)) {
                lostReports.incrementAndGet();
            }
            onReport.run();
        }
    }
}
