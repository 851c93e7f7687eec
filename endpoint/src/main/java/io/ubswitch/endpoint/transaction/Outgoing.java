package io.ubswitch.endpoint.transaction;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.memory.Buffer;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.transport.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * An operation whose payload comes from a segment or from a few bytes of its own. Its packets have
 * their PSNs and must be sent, so if the data is no longer there or no longer wanted they carry
 * zeros, marked as poison.
 */
abstract class Outgoing extends Operation {
    /** An atomic's operands or result, or a Write's byte enables. */
    final byte[] inline = new byte[Work.INLINE_BYTES];

    private @Nullable Buffer region = Region.NONE;
    private long offset;
    private long length;
    private boolean isPoisoned;

    protected abstract void writeHeaders(
            MemorySegment buffer, long at, long position, boolean isLast);

    boolean mayReadPayload() {
        return true;
    }

    final void setPayload(Buffer source, long sourceOffset, long bytes) {
        region = source;
        offset = sourceOffset;
        length = bytes;
        isPoisoned = false;
    }

    /** The payload is the start of {@link #inline}. */
    final void setInlinePayload(int bytes) {
        setPayload(Region.NONE, 0, bytes);
        region = null;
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
    protected final void write(
            MemorySegment buffer, long at, long position, int bytes, boolean isLast) {
        long payloadAt = at + headerLength(isLast);
        if (region == null) {
            MemorySegment.copy(inline, 0, buffer, JAVA_BYTE, payloadAt, bytes);
        } else if (isPoisoned
                || !mayReadPayload()
                || !region.load(offset + position, buffer, payloadAt, bytes)) {
            isPoisoned = true;
            buffer.asSlice(payloadAt, bytes).fill((byte) 0);
        }
        writeHeaders(buffer, at, position, isLast);
    }
}
