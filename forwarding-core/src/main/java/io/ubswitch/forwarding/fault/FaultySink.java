package io.ubswitch.forwarding.fault;

import io.ubswitch.link.Counters;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.ReliableLink;
import java.lang.foreign.MemorySegment;
import java.util.function.LongSupplier;

/** Faults under a link: its datagrams pass through here on their way out. */
public final class FaultySink implements DatagramSink {
    private final DatagramSink sink;
    private final LongSupplier clock;
    private final Injector injector;

    public FaultySink(DatagramSink sink, LongSupplier clock, Counters<FaultKind> counters) {
        this.sink = sink;
        this.clock = clock;
        injector = new Injector(new Outlet(), counters);
    }

    public Injector injector() {
        return injector;
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        if (injector.isActive()) {
            injector.add(buffer, offset, length, 0, clock.getAsLong());
        } else {
            sink.send(buffer, offset, length);
        }
    }

    @Override
    public void flush() {
        injector.release(clock.getAsLong());
        sink.flush();
    }

    @Override
    public long failedDatagrams() {
        return sink.failedDatagrams();
    }

    @Override
    public long failedBytes() {
        return sink.failedBytes();
    }

    private final class Outlet implements Injector.Outlet {
        @Override
        public void deliver(MemorySegment buffer, long offset, int length, int tag) {
            sink.send(buffer, offset, length);
        }

        /**
         * The link trusts the UDP checksum, which the kernel adds after this. So the damage is to
         * the length in the link header, where the peer sees it as surely.
         */
        @Override
        public void corrupt(MemorySegment buffer, long offset, int length, int random) {
            ReliableLink.damage(buffer, offset, random);
        }
    }
}
