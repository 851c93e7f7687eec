package io.ubswitch.forwarding.fault;

import io.ubswitch.link.Counters;
import io.ubswitch.link.Link;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Loses, delays, reorders, duplicates and corrupts a stream of packets. The same seed does the same
 * to the nth packet, whatever the timing. A packet's tag travels with it.
 */
public final class Injector {
    /** What becomes of the packets. */
    public interface Outlet {
        /** The bytes stay unchanged until the next {@link #add} or {@link #release}. */
        void deliver(MemorySegment buffer, long offset, int length, int tag);

        /** Damages a packet in place; {@code random} is not negative. */
        void corrupt(MemorySegment buffer, long offset, int length, int random);

        default void onLost(MemorySegment buffer, long offset, int length, int tag) {}

        /** The packet found the delay line full. */
        default void onOverflow(MemorySegment buffer, long offset, int length, int tag) {}

        /** Returns the copy's tag. */
        default int onDuplicated(int length, int tag) {
            return tag;
        }
    }

    private static final long LINE_BYTES = 64 << 20;
    private static final long ASIDE_BYTES = 128 << 10;
    private static final int MILLION = 1_000_000;

    /** How long a reordered packet waits for another to overtake it. */
    private static final long OVERTAKE_NS = 1_000_000;

    private record Plan(
            FaultSettings faults, SplittableRandom random, DelayLine line, DelayLine aside) {}

    private final Outlet outlet;
    private final Counters<FaultKind> counters;
    private volatile @Nullable Plan current;

    public Injector(Outlet outlet, Counters<FaultKind> counters) {
        this.outlet = outlet;
        this.counters = counters;
    }

    /** One thread at a time may call this, and it need not be the one that adds packets. */
    public void configure(FaultSettings faults, SegmentAllocator memory) {
        Plan old = current;
        if (old != null || faults.injectsAny()) {
            current =
                    new Plan(
                            faults,
                            new SplittableRandom(faults.seed()),
                            old != null ? old.line : new DelayLine(memory.allocate(LINE_BYTES)),
                            old != null ? old.aside : new DelayLine(memory.allocate(ASIDE_BYTES)));
        }
    }

    /** Any thread may ask. */
    public boolean injectsAny() {
        Plan plan = current;
        return plan != null && plan.faults.injectsAny();
    }

    /** Whether packets must go through {@link #add}: there are faults, or earlier packets wait. */
    public boolean isActive() {
        Plan plan = current;
        return plan != null
                && (plan.faults.injectsAny() || !plan.line.isEmpty() || !plan.aside.isEmpty());
    }

    /** Takes a packet, once {@link #isActive} has said so. */
    public void add(MemorySegment buffer, long offset, int length, int tag, long nowNs) {
        Plan plan = current;
        if (plan == null) {
            throw new IllegalStateException("no fault was ever configured");
        }
        boolean isLost = strikes(plan, plan.faults.lossPpm());
        boolean isDuplicated = strikes(plan, plan.faults.duplicatePpm());
        boolean isReordered = strikes(plan, plan.faults.reorderPpm()) && plan.aside.isEmpty();
        boolean isCorrupted = strikes(plan, plan.faults.corruptPpm());
        int damage = plan.random.nextInt() >>> 1;
        if (isLost) {
            counters.increment(FaultKind.LOSS);
            outlet.onLost(buffer, offset, length, tag);
            return;
        }
        DelayLine target = isReordered ? plan.aside : plan.line;
        if (hold(target, buffer, offset, length, tag, nowNs) && isCorrupted) {
            counters.increment(FaultKind.CORRUPT);
            outlet.corrupt(target.memory(), target.lastOffset(length), length, damage);
        }
        if (isDuplicated) {
            counters.increment(FaultKind.DUPLICATE);
            hold(plan.line, buffer, offset, length, outlet.onDuplicated(length, tag), nowNs);
        }
        if (!isReordered && !plan.aside.isEmpty()) {
            counters.increment(FaultKind.REORDER);
            rejoin(plan, nowNs);
        }
    }

    /** Delivers the packets that are due by the present delay, so clearing it frees them all. */
    public void release(long nowNs) {
        Plan plan = current;
        if (plan == null) {
            return;
        }
        if (dueNs(plan.aside, OVERTAKE_NS) <= nowNs) {
            rejoin(plan, nowNs);
        }
        while (dueNs(plan.line, plan.faults.delayNs()) <= nowNs) {
            deliverFirst(plan.line);
        }
    }

    /** Delivers every packet that waits, due or not. */
    public void releaseAll() {
        Plan plan = current;
        while (plan != null && !(plan.line.isEmpty() && plan.aside.isEmpty())) {
            deliverFirst(plan.line.isEmpty() ? plan.aside : plan.line);
        }
    }

    /** When {@link #release} is needed next. */
    public long nextDeadlineNs() {
        Plan plan = current;
        return plan == null
                ? Link.NO_DEADLINE
                : Math.min(dueNs(plan.line, plan.faults.delayNs()), dueNs(plan.aside, OVERTAKE_NS));
    }

    private void deliverFirst(DelayLine line) {
        outlet.deliver(line.memory(), line.headOffset(), line.headLength(), line.headTag());
        line.remove();
    }

    private void rejoin(Plan plan, long nowNs) {
        DelayLine aside = plan.aside;
        hold(
                plan.line,
                aside.memory(),
                aside.headOffset(),
                aside.headLength(),
                aside.headTag(),
                nowNs);
        aside.remove();
    }

    private boolean hold(
            DelayLine line, MemorySegment buffer, long offset, int length, int tag, long nowNs) {
        boolean hasRoom = line.add(buffer, offset, length, tag, nowNs);
        if (!hasRoom) {
            outlet.onOverflow(buffer, offset, length, tag);
        }
        return hasRoom;
    }

    private static boolean strikes(Plan plan, int ppm) {
        return plan.random.nextInt(MILLION) < ppm;
    }

    private static long dueNs(DelayLine line, long waitNs) {
        return line.isEmpty() ? Link.NO_DEADLINE : line.headJoinedNs() + waitNs;
    }
}
