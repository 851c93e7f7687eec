package io.ubswitch.link;

import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/** A reliable link's buffers, allocated once and used by each session in turn. */
record LinkMemory(
        MemorySegment outgoing,
        MemorySegment early,
        MemorySegment partialFrame,
        MemorySegment control,
        MemorySegment probe) {

    static LinkMemory allocate(LinkSettings settings, SegmentAllocator memory) {
        return new LinkMemory(
                memory.allocate(SendWindow.bufferBytes(settings)),
                memory.allocate(settings.retryBufferBytes()),
                memory.allocate(Lph.MAX_FRAME_LENGTH),
                memory.allocate(StatusDatagram.MAX_LENGTH),
                memory.allocate(PathProbe.MIN_LENGTH));
    }
}
