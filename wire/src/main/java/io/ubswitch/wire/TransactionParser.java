package io.ubswitch.wire;

import io.ubswitch.wire.transaction.Beetah;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.CompactMaetah;
import io.ubswitch.wire.transaction.Maetah;
import io.ubswitch.wire.transaction.Mtetah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;

/**
 * Parses the transaction headers (sections 7.2 and 7.4).
 *
 * <p>No bit tells the format or the presence of TAIDETAH and OFSTETAH. Here the format is compact
 * exactly when there is no transport header, and those two are present exactly in the full format.
 */
final class TransactionParser {
    private static final int RESERVED_EE_BITS = 2;
    private static final int RESERVED_ORDER = 3;
    private static final int RESERVED_ID_TYPE = 3;

    private TransactionParser() {}

    static ParseResult parse(MemorySegment buffer, Cursor cursor, boolean compact) {
        if (cursor.remaining() < (compact ? Btah.COMPACT_LENGTH : Btah.LENGTH)) {
            return ParseResult.TRUNCATED_TRANSACTION;
        }
        cursor.btah.read(buffer, cursor.position(), compact); // An ATAH begins alike.
        int opcode = cursor.btah.taOpcode();
        boolean isResponse = TaOpcode.isResponse(opcode);
        if (isResponse) {
            cursor.take(compact ? Header.ATAH_COMPACT : Header.ATAH);
        } else {
            cursor.take(compact ? Header.BTAH_COMPACT : Header.BTAH);
        }
        if (cursor.btah.taVer() != 0) {
            return ParseResult.BAD_TA_VERSION;
        }
        ParseResult result =
                isResponse
                        ? parseResponse(cursor, opcode, compact)
                        : parseRequest(buffer, cursor, opcode, compact);
        return result == ParseResult.OK && cursor.remaining() > 0 && !hasPayload(opcode)
                ? ParseResult.UNEXPECTED_PAYLOAD
                : result;
    }

    private static ParseResult parseResponse(Cursor cursor, int opcode, boolean compact) {
        if (compact || opcode == TaOpcode.TAACK) {
            return ParseResult.OK;
        }
        return whole(
                cursor.take(Header.TAIDETAH)
                        && (opcode == TaOpcode.ATOMIC_RESPONSE || cursor.take(Header.OFSTETAH)));
    }

    private static ParseResult parseRequest(
            MemorySegment buffer, Cursor cursor, int opcode, boolean compact) {
        if (cursor.btah.udFlag() && !cursor.take(Header.UDETAH)) {
            return ParseResult.TRUNCATED_TRANSACTION;
        }
        ParseResult result =
                compact ? takeCompactHeaders(cursor, opcode) : takeFullHeaders(cursor, opcode);
        if (result != ParseResult.OK) {
            return result;
        }
        if (cursor.btah.tvEn()) {
            if (opcode == TaOpcode.PREFETCH_TGT || opcode == TaOpcode.MANAGEMENT) {
                return ParseResult.BAD_TA_FLAGS;
            }
            if (!cursor.take(Header.TVETAH)) {
                return ParseResult.TRUNCATED_TRANSACTION;
            }
        }
        if (opcode == TaOpcode.WRITE_WITH_BE || opcode == TaOpcode.WRITEBACK_WITH_BE) {
            result = takeByteEnables(buffer, cursor, compact);
        }
        return result == ParseResult.OK ? checkFields(buffer, cursor, compact) : result;
    }

    /** The headers between UDETAH and TVETAH. */
    private static ParseResult takeFullHeaders(Cursor cursor, int opcode) {
        return switch (opcode) {
            case TaOpcode.WRITE,
                    TaOpcode.WRITE_WITH_BE,
                    TaOpcode.WRITEBACK,
                    TaOpcode.WRITEBACK_WITH_BE,
                    TaOpcode.PREFETCH_TGT ->
                    whole(cursor.take(Header.MAETAH));
            case TaOpcode.SEND -> whole(cursor.take(Header.MTETAH) && cursor.take(Header.OFSTETAH));
            case TaOpcode.READ ->
                    whole(
                            cursor.take(Header.TAIDETAH)
                                    && cursor.take(Header.OFSTETAH)
                                    && cursor.take(Header.MAETAH));
            default -> takeRarerHeaders(cursor, opcode);
        };
    }

    private static ParseResult takeRarerHeaders(Cursor cursor, int opcode) {
        if (TaOpcode.isAtomic(opcode)) {
            return whole(cursor.take(Header.TAIDETAH) && cursor.take(Header.MAETAH));
        }
        return switch (opcode) {
            case TaOpcode.SEND_WITH_IMMEDIATE ->
                    whole(
                            cursor.take(Header.MTETAH)
                                    && cursor.take(Header.OFSTETAH)
                                    && cursor.take(Header.IMMETAH));
            case TaOpcode.WRITE_WITH_IMMEDIATE ->
                    whole(
                            cursor.take(Header.MTETAH)
                                    && cursor.take(Header.MAETAH)
                                    && cursor.take(Header.IMMETAH));
            case TaOpcode.WRITE_WITH_NOTIFY ->
                    whole(cursor.take(Header.MAETAH) && cursor.take(Header.NTFETAH));
            case TaOpcode.MANAGEMENT -> whole(cursor.take(Header.MGMTETAH));
            default -> ParseResult.RESERVED_TA_OPCODE;
        };
    }

    private static ParseResult takeCompactHeaders(Cursor cursor, int opcode) {
        boolean hasCompactForm =
                switch (opcode) {
                    case TaOpcode.WRITE,
                            TaOpcode.READ,
                            TaOpcode.WRITE_WITH_BE,
                            TaOpcode.WRITEBACK,
                            TaOpcode.WRITEBACK_WITH_BE,
                            TaOpcode.PREFETCH_TGT ->
                            true;
                    default -> TaOpcode.isAtomic(opcode);
                };
        return hasCompactForm
                ? whole(cursor.take(Header.MAETAH_COMPACT))
                : ParseResult.RESERVED_TA_OPCODE;
    }

    private static ParseResult takeByteEnables(
            MemorySegment buffer, Cursor cursor, boolean compact) {
        int length =
                Beetah.lengthFor(
                        compact
                                ? CompactMaetah.lengthBytes(
                                        buffer, cursor.offset(Header.MAETAH_COMPACT))
                                : Maetah.length(buffer, cursor.offset(Header.MAETAH)));
        return length < 0
                ? ParseResult.BAD_BYTE_ENABLE_LENGTH
                : whole(cursor.take(Header.BEETAH, length));
    }

    private static ParseResult checkFields(MemorySegment buffer, Cursor cursor, boolean compact) {
        if (cursor.btah.eeBits() == RESERVED_EE_BITS) {
            return ParseResult.RESERVED_TA_FIELD;
        }
        if (compact) {
            return ParseResult.OK;
        }
        boolean hasTarget = cursor.has(Header.MTETAH);
        if (cursor.btah.mtEn() != hasTarget) {
            return ParseResult.BAD_TA_FLAGS;
        }
        boolean reserved =
                (cursor.btah.odr() & ~Btah.ODR_COMPLETION_ORDER) == RESERVED_ORDER
                        || cursor.btah.iniRcType() == RESERVED_ID_TYPE
                        || (hasTarget
                                && Mtetah.tgtTcType(buffer, cursor.offset(Header.MTETAH))
                                        == RESERVED_ID_TYPE);
        return reserved ? ParseResult.RESERVED_TA_FIELD : ParseResult.OK;
    }

    private static boolean hasPayload(int opcode) {
        return opcode != TaOpcode.TAACK
                && opcode != TaOpcode.READ
                && opcode != TaOpcode.PREFETCH_TGT;
    }

    private static ParseResult whole(boolean fits) {
        return fits ? ParseResult.OK : ParseResult.TRUNCATED_TRANSACTION;
    }
}
