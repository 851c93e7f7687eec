package io.ubswitch.testkit;

import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.ports.ReceiveBatch;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A port of the switch, which takes one plug after another. */
final class Jack implements DatagramSink {
    private volatile @Nullable Plug inserted;

    /** The switch's thread serves this one until it has taken all that was sent on it. */
    private volatile @Nullable Plug served;

    boolean isFree() {
        Plug plug = inserted;
        return plug == null || plug.isPulled();
    }

    void insert(Plug plug) {
        inserted = plug;
    }

    boolean serves(Plug plug) {
        return plug.equals(served);
    }

    /** Hands the link what has arrived. Returns 0 if the link has had no news. */
    int receive(ReceiveBatch batch, Link link) {
        Plug plug = served;
        if (plug == null) {
            Plug next = inserted;
            if (next == null || next.isPulled()) {
                return 0;
            }
            served = next;
            return 1;
        }
        boolean wasPulled = plug.isPulled();
        int count = plug.toSwitch.deliver(batch, link);
        if (count == 0 && wasPulled) {
            link.onPeerUnreachable(); // As a host says of a process that has gone.
            served = null;
            return 1;
        }
        return count;
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        Plug plug = served;
        if (plug != null) {
            plug.toEndpoint.send(buffer, offset, length);
        }
    }

    @Override
    public void flush() {
        Plug plug = served;
        if (plug != null) {
            plug.toEndpoint.flush();
        }
    }
}
