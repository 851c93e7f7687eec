package io.ubswitch.endpoint.transport;

import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transport.Rtph;
import java.lang.foreign.MemorySegment;

/** A reusable view of the frame just received, valid until the call that passed it returns. */
public final class Packet {
    private final FrameParser parser = new FrameParser();
    private MemorySegment buffer = MemorySegment.NULL;
    private ParseResult result = ParseResult.TRUNCATED;

    ParseResult wrap(MemorySegment frames, long offset, int length) {
        buffer = frames;
        result = parser.parse(frames, offset, length);
        return result;
    }

    public MemorySegment buffer() {
        return buffer;
    }

    /** Either OK, or a fault in the transaction headers. */
    public ParseResult result() {
        return result;
    }

    public boolean has(Header header) {
        return parser.has(header);
    }

    public long at(Header header) {
        return parser.offset(header);
    }

    /** Whether this packet ends its operation. */
    public boolean isLast() {
        return Rtph.last(buffer, at(Header.RTPH));
    }

    public long payloadOffset() {
        return parser.payloadOffset();
    }

    public int payloadLength() {
        return parser.payloadLength();
    }
}
