package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.transport.Operation;
import java.lang.foreign.MemorySegment;

/**
 * An operation whose payload comes from a segment. Its packets have their PSNs and must be sent, so
 * if the data is no longer there or no longer wanted they carry zeros, marked as poison.
 */
abstract class Outgoing extends Operation {
    private Region region = Region.NONE;
    private long offset;
    private long length;
    private boolean isPoisoned;

    protected abstract void writeHeaders(
            MemorySegment buffer, long at, long position, boolean poison);

    final void setPayload(Region source, long sourceOffset, long bytes) {
        region = source;
        offset = sourceOffset;
        length = bytes;
        isPoisoned = false;
    }

    final void poison() {
        isPoisoned = true;
    }

    @Override
    protected final long payloadLength() {
        return length;
    }

    @Override
    protected final boolean isAbandoned() {
        return isPoisoned;
    }

    @Override
    protected final void write(MemorySegment buffer, long at, long position, int bytes) {
        long payloadAt = at + headerLength();
        if (isPoisoned || !region.load(offset + position, buffer, payloadAt, bytes)) {
            isPoisoned = true;
            buffer.asSlice(payloadAt, bytes).fill((byte) 0);
        }
        writeHeaders(buffer, at, position, isPoisoned);
    }
}
