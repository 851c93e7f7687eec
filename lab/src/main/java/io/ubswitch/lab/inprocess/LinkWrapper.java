package io.ubswitch.lab.inprocess;

import io.ubswitch.link.Counters;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.link.Neighbour;
import java.lang.foreign.MemorySegment;

/** A link that is another, but for what a subclass changes. */
abstract class LinkWrapper implements Link {
    final Link inner;

    LinkWrapper(Link inner) {
        this.inner = inner;
    }

    @Override
    public boolean isUp() {
        return inner.isUp();
    }

    @Override
    public final int laneCount() {
        return inner.laneCount();
    }

    @Override
    public final Neighbour neighbour() {
        return inner.neighbour();
    }

    @Override
    public final void onDatagram(MemorySegment buffer, long offset, int length) {
        inner.onDatagram(buffer, offset, length);
    }

    @Override
    public final void onPeerUnreachable() {
        inner.onPeerUnreachable();
    }

    @Override
    public final void release(int lane, int credit) {
        inner.release(lane, credit);
    }

    @Override
    public final void close() {
        inner.close();
    }

    @Override
    public final Counters<LinkCounter> counters() {
        return inner.counters();
    }
}
