package io.ubswitch.link;

import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/** Exactly one frame to a datagram and nothing else: always up, with no credits and no retry. */
public final class RawLink implements Link {
    private static final int SEND_BUFFER_BYTES = 64 * 1024;

    private final DatagramSink sink;
    private final LinkListener listener;
    private final MemorySegment sendBuffer;
    private final Counters<LinkCounter> counters = new Counters<>(LinkCounter.class);
    private long claimOffset;
    private long reportedLostFrames;
    private long reportedLostBytes;

    public RawLink(DatagramSink sink, LinkListener listener, SegmentAllocator memory) {
        this.sink = sink;
        this.listener = listener;
        this.sendBuffer = memory.allocate(SEND_BUFFER_BYTES);
    }

    @Override
    public boolean isUp() {
        return true;
    }

    @Override
    public int laneCount() {
        return LinkSettings.MAX_LANES;
    }

    @Override
    public void onDatagram(MemorySegment buffer, long offset, int length) {
        if (length >= Lph.LENGTH && Lph.frameLength(buffer, offset) == length) {
            listener.onFrame(buffer, offset, length, 0);
        } else {
            listener.onMalformedFrame(buffer, offset, length);
        }
    }

    @Override
    public void onPeerUnreachable() {}

    @Override
    public boolean canSend(int lane, int frameLength) {
        return true;
    }

    @Override
    public void send(MemorySegment buffer, long offset, int frameLength) {
        sink.send(buffer, offset, frameLength);
    }

    @Override
    public MemorySegment sendBuffer() {
        return sendBuffer;
    }

    @Override
    public long claim(int frameLength) {
        if (claimOffset + frameLength > SEND_BUFFER_BYTES) {
            flushSink();
        }
        return claimOffset;
    }

    @Override
    public void commit(int frameLength) {
        sink.send(sendBuffer, claimOffset, frameLength);
        claimOffset += frameLength;
    }

    @Override
    public void release(int lane, int credit) {}

    @Override
    public void flush(long nowNs) {
        flushSink();
    }

    @Override
    public long nextDeadlineNs() {
        return NO_DEADLINE;
    }

    @Override
    public void close() {
        flushSink();
    }

    @Override
    public Counters<LinkCounter> counters() {
        return counters;
    }

    private void flushSink() {
        sink.flush();
        claimOffset = 0;
        long lostFrames = sink.failedDatagrams() - reportedLostFrames;
        if (lostFrames > 0) {
            long lostBytes = sink.failedBytes() - reportedLostBytes;
            reportedLostFrames += lostFrames;
            reportedLostBytes += lostBytes;
            listener.onFramesLost((int) lostFrames, lostBytes);
        }
    }
}
