package io.ubswitch.link;

import java.lang.foreign.MemorySegment;

/** The link of a port that has none: it is never up, and holds no memory. */
public final class ClosedLink implements Link {
    private final Counters<LinkCounter> counters = new Counters<>(LinkCounter.class);

    @Override
    public boolean isUp() {
        return false;
    }

    @Override
    public int laneCount() {
        return LinkSettings.MAX_LANES;
    }

    @Override
    public void onDatagram(MemorySegment buffer, long offset, int length) {}

    @Override
    public void onPeerUnreachable() {}

    @Override
    public boolean canSend(int lane, int frameLength) {
        return false;
    }

    @Override
    public void send(MemorySegment buffer, long offset, int frameLength) {
        throw misuse();
    }

    @Override
    public MemorySegment sendBuffer() {
        return MemorySegment.NULL;
    }

    @Override
    public long claim(int frameLength) {
        throw misuse();
    }

    @Override
    public void commit(int frameLength) {
        throw misuse();
    }

    @Override
    public void release(int lane, int credit) {}

    @Override
    public void flush(long nowNs) {}

    @Override
    public long nextDeadlineNs() {
        return NO_DEADLINE;
    }

    @Override
    public void close() {}

    @Override
    public Counters<LinkCounter> counters() {
        return counters;
    }

    private static IllegalStateException misuse() {
        return new IllegalStateException("a frame was sent on a closed link");
    }
}
