package io.ubswitch.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** One direction of a path in virtual time, which can lose, repeat and reorder datagrams. */
public final class SimulatedWire implements DatagramSink {
    /** A reordered datagram is late by up to this many times the delay. */
    private static final int MAX_LATENESS = 10;

    private record InFlight(long arrivalNs, long order, MemorySegment bytes) {}

    private final PriorityQueue<InFlight> inFlight =
            new PriorityQueue<>(
                    Comparator.comparingLong(InFlight::arrivalNs)
                            .thenComparingLong(InFlight::order));
    private final LongSupplier clockNs;
    private final long delayNs;
    private final RandomGenerator random;
    private double lossRate;
    private double duplicationRate;
    private double reorderRate;
    private long sentCount;

    public SimulatedWire(LongSupplier clockNs, long delayNs, RandomGenerator random) {
        this.clockNs = clockNs;
        this.delayNs = delayNs;
        this.random = random;
    }

    /** Sets the chance of each fault for every datagram from now on. */
    public void setFaults(double loss, double duplication, double reordering) {
        lossRate = loss;
        duplicationRate = duplication;
        reorderRate = reordering;
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        if (random.nextDouble() < lossRate) {
            return;
        }
        var copy = MemorySegment.ofArray(buffer.asSlice(offset, length).toArray(JAVA_BYTE));
        for (int copies = random.nextDouble() < duplicationRate ? 2 : 1; copies > 0; copies--) {
            long latenessNs =
                    random.nextDouble() < reorderRate
                            ? random.nextLong(MAX_LATENESS * delayNs + 1)
                            : 0;
            inFlight.add(
                    new InFlight(clockNs.getAsLong() + delayNs + latenessNs, sentCount++, copy));
        }
    }

    @Override
    public void flush() {}

    /** Hands the link every datagram that has arrived by now, and returns how many. */
    public int deliverTo(Link link) {
        int count = 0;
        for (; nextArrivalNs() <= clockNs.getAsLong(); count++) {
            MemorySegment bytes = inFlight.remove().bytes();
            link.onDatagram(bytes, 0, (int) bytes.byteSize());
        }
        return count;
    }

    /** Loses what has arrived by now, as a port does where nothing listens. */
    public void discardArrived() {
        while (nextArrivalNs() <= clockNs.getAsLong()) {
            inFlight.remove();
        }
    }

    public long nextArrivalNs() {
        InFlight next = inFlight.peek();
        return next == null ? Link.NO_DEADLINE : next.arrivalNs();
    }
}
