package io.ubswitch.forwarding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.forwarding.fault.Injector;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.link.Counters;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Nth24;
import java.lang.foreign.MemorySegment;

/**
 * Faults above a link: what injecting them means for a frame's credit and the port's counters. A
 * frame's tag is its {@link Origin}, so a delayed frame keeps its credit as a queued one does.
 */
final class FrameFaults implements Injector.Outlet {
    /** Damage spares these, so that a frame still goes where it was going. */
    private static final int ROUTING_BYTES = Lph.LENGTH + Nth24.LENGTH;

    private final PortQueues.Taker output;
    private final CreditReturns credits;
    private final Counters<PortCounter> counters;
    private final PortTap tap;

    FrameFaults(
            PortQueues.Taker output,
            CreditReturns credits,
            Counters<PortCounter> counters,
            PortTap tap) {
        this.output = output;
        this.credits = credits;
        this.counters = counters;
        this.tap = tap;
    }

    @Override
    public void deliver(MemorySegment buffer, long offset, int length, int origin) {
        counters.add(PortCounter.QUEUED_BYTES, -length);
        output.take(buffer, offset, length, origin);
    }

    @Override
    public void corrupt(MemorySegment buffer, long offset, int length, int random) {
        int first = Math.min(ROUTING_BYTES, length - 1);
        long at = offset + first + (random >> 3) % (length - first);
        buffer.set(JAVA_BYTE, at, (byte) (buffer.get(JAVA_BYTE, at) ^ 1 << (random & 7)));
    }

    @Override
    public void onLost(MemorySegment buffer, long offset, int length, int origin) {
        drop(buffer, offset, length, origin, DropReason.INJECTED);
    }

    @Override
    public void onOverflow(MemorySegment buffer, long offset, int length, int origin) {
        drop(buffer, offset, length, origin, DropReason.QUEUE_FULL);
    }

    @Override
    public int onDuplicated(int length, int origin) {
        counters.increment(PortCounter.ORIGINATED_FRAMES);
        counters.add(PortCounter.QUEUED_BYTES, length);
        return Origin.ofCopy(origin);
    }

    private void drop(
            MemorySegment buffer, long offset, int length, int origin, DropReason reason) {
        counters.add(PortCounter.QUEUED_BYTES, -length);
        tap.dropped(reason, buffer, offset, length, origin);
        credits.giveBack(origin);
    }
}
