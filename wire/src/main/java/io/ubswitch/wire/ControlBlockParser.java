package io.ubswitch.wire;

import io.ubswitch.wire.link.Bcrc;
import io.ubswitch.wire.link.Lch;
import io.ubswitch.wire.link.Plength;
import java.lang.foreign.MemorySegment;

/** Parses a control block in CRC mode (section 4.3.3). */
final class ControlBlockParser {
    private ControlBlockParser() {}

    static ParseResult parse(MemorySegment buffer, Cursor cursor) {
        long at = cursor.position();
        int length = cursor.remaining();
        cursor.take(Header.LCH);
        if (!Lch.isWellFormed(buffer, at)) {
            return ParseResult.BAD_CONTROL_BLOCK;
        }
        if (Lch.blockLength(buffer, at) != length) {
            return ParseResult.LENGTH_MISMATCH;
        }
        if (!markFields(cursor, Lch.type(buffer, at), at, length)) {
            return ParseResult.BAD_CONTROL_BLOCK;
        }
        cursor.skip(cursor.remaining() - Bcrc.LENGTH);
        cursor.take(Header.BCRC);
        return ParseResult.OK;
    }

    private static boolean markFields(Cursor cursor, int type, long at, int length) {
        return switch (type) {
            case Lch.NULL, Lch.NO_OPERATION, Lch.RETRY_IDLE -> length == Plength.FLIT_BYTES;
            case Lch.RETRY_REQ -> mark(cursor, Header.RETRY_REQ, at, length);
            case Lch.RETRY_ACK -> mark(cursor, Header.RETRY_ACK, at, length);
            case Lch.CRD_ACK -> mark(cursor, Header.CRD_ACK, at, length);
            case Lch.PARAM_EXCHG -> mark(cursor, Header.PARAM_EXCHG, at, length);
            case Lch.LANE_MANAGE -> mark(cursor, Header.LANE_MANAGE, at, length);
            case Lch.BLOCK_MODE_CHG -> mark(cursor, Header.BLOCK_MODE_CHG, at, length);
            case Lch.INIT -> mark(cursor, Header.INIT, at, length);
            default -> false;
        };
    }

    private static boolean mark(Cursor cursor, Header block, long at, int length) {
        boolean mayBeLonger = block == Header.PARAM_EXCHG || block == Header.INIT;
        boolean fits = mayBeLonger ? length >= block.minLength() : length == block.minLength();
        if (fits) {
            cursor.mark(block, at, length);
        }
        return fits;
    }
}
