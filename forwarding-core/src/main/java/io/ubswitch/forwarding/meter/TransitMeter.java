package io.ubswitch.forwarding.meter;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * A histogram of how long a shard's frames stay in the switch, with no clock read for any frame.
 * One that leaves in the cycle in which it came is charged that cycle's length; any other, the time
 * from that cycle to the one in which it leaves. The shard's thread writes; any thread may read.
 */
public final class TransitMeter {
    private static final long[] BOUNDS_NS = {
        5_000,
        10_000,
        25_000,
        50_000,
        100_000,
        250_000,
        500_000,
        1_000_000,
        2_500_000,
        5_000_000,
        10_000_000,
        25_000_000,
        50_000_000,
        100_000_000,
        250_000_000,
        500_000_000,
        1_000_000_000
    };

    /** A stamp counts units of 1,024 ns, so it wraps after 73 minutes. */
    private static final int STAMP_SHIFT = 10;

    /** Each bucket's count, one more for all that took longer, and last the bits of the sum. */
    private final AtomicLongArray counts = new AtomicLongArray(BOUNDS_NS.length + 2);

    private double totalNs;
    private int sentFrames;
    private int waitedFrames;

    // Frames that came in one batch mostly leave in one, and so have waited equally long.
    private int runWait;
    private int runFrames;

    /** The upper limit of each bucket but the last, which has none. */
    public static List<Long> boundsNs() {
        return Arrays.stream(BOUNDS_NS).boxed().toList();
    }

    /** A time, short enough to be stored with a queued frame. */
    public static int stamp(long nowNs) {
        return (int) (nowNs >>> STAMP_SHIFT);
    }

    /** The number of frames in each bucket. */
    public List<Long> buckets() {
        return IntStream.rangeClosed(0, BOUNDS_NS.length).mapToObj(counts::getAcquire).toList();
    }

    /** The sum over all frames, which a long would hold only for hours of congestion. */
    public double totalNs() {
        return Double.longBitsToDouble(counts.getAcquire(BOUNDS_NS.length + 1));
    }

    /** Counts frames that have left in this cycle, from a queue or not. */
    public void onSent(int frames) {
        sentFrames += frames;
    }

    /** One of those frames was queued at the time of this stamp. */
    public void onDequeued(int stamp, long nowNs) {
        int wait = stamp(nowNs) - stamp;
        if (wait != runWait) {
            endRun();
            runWait = wait;
        }
        runFrames++;
    }

    /** Returns whether any frame left in the cycle. */
    public boolean endCycle(long cycleNs) {
        if (sentFrames == 0) {
            return false;
        }
        endRun();
        record(cycleNs, sentFrames - waitedFrames);
        sentFrames = 0;
        waitedFrames = 0;
        return true;
    }

    private void endRun() {
        if (runWait != 0) {
            record(Integer.toUnsignedLong(runWait) << STAMP_SHIFT, runFrames);
            waitedFrames += runFrames;
        }
        runFrames = 0;
    }

    private void record(long ns, int frames) {
        if (frames == 0) {
            return;
        }
        int bucket = 0;
        while (bucket < BOUNDS_NS.length && ns > BOUNDS_NS[bucket]) {
            bucket++;
        }
        totalNs += (double) ns * frames;
        counts.setRelease(bucket, counts.getPlain(bucket) + frames);
        counts.setRelease(BOUNDS_NS.length + 1, Double.doubleToRawLongBits(totalNs));
    }
}
