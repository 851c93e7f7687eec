package io.ubswitch.lab.sim;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/** A clock that jumps to the next event. Events of one instant run in the order of their making. */
public final class Simulation {
    public static final long US = 1_000;
    public static final long MS = 1_000_000;

    private final AlarmHeap agenda = new AlarmHeap();
    private final SplittableRandom random;
    private final SegmentAllocator memory;
    private long nowNs;
    private long fingerprint;

    /** The memory should be committed only as it is touched, as a switch wants it. */
    public Simulation(long seed, SegmentAllocator memory) {
        random = new SplittableRandom(seed);
        this.memory = memory;
    }

    public long nowNs() {
        return nowNs;
    }

    /** A stream of its own for each user, so that one's draws do not shift another's. */
    public RandomGenerator newRandom() {
        return random.split();
    }

    public SegmentAllocator memory() {
        return memory;
    }

    /** How many events have been scheduled. */
    public long eventCount() {
        return agenda.setCount();
    }

    /** A hash of the time, length and end of every datagram so far. Equal runs have equal ones. */
    public long fingerprint() {
        return fingerprint;
    }

    public void after(long delayNs, Runnable action) {
        Alarm once =
                new Alarm() {
                    @Override
                    protected void ring() {
                        action.run();
                    }
                };
        agenda.setBy(once, nowNs + delayNs);
    }

    /** Sets an alarm for this time, unless it is set for an earlier one. */
    public void ringBy(Alarm alarm, long timeNs) {
        agenda.setBy(alarm, timeNs);
    }

    /** Runs until the condition holds, or else for this long. Returns whether it holds. */
    public boolean runUntil(BooleanSupplier condition, long mostNs) {
        long endNs = nowNs + mostNs;
        while (!condition.getAsBoolean()) {
            if (agenda.firstTimeNs() > endNs) {
                nowNs = endNs;
                return false;
            }
            nowNs = Math.max(nowNs, agenda.firstTimeNs());
            agenda.removeFirst().ring();
        }
        return true;
    }

    public void run(long durationNs) {
        runUntil(() -> false, durationNs);
    }

    public long nextAlarmNs() {
        return agenda.firstTimeNs();
    }

    /** Moves the clock on, unless it is past this time. The alarms in between will ring late. */
    public void skipTo(long timeNs) {
        nowNs = Math.max(nowNs, timeNs);
    }

    void noteDatagram(MemorySegment buffer, long offset, int length) {
        int end = buffer.get(JAVA_INT_UNALIGNED, offset + length - Integer.BYTES);
        fingerprint = ((fingerprint * 31 + nowNs) * 31 + length) * 31 + end;
    }
}
