package io.ubswitch.wire;

import io.ubswitch.wire.transport.CetphCaqm;
import io.ubswitch.wire.transport.Ctph;
import io.ubswitch.wire.transport.Nlp;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.RtphWords;
import io.ubswitch.wire.transport.Saetph;
import io.ubswitch.wire.transport.TpOpcode;
import java.lang.foreign.MemorySegment;

/** Parses from a transport header on (section 6.2). */
final class TransportParser {
    private static final int MAX_RETRY_TIMER = 19;

    private TransportParser() {}

    static ParseResult parseRtpOrUtp(MemorySegment buffer, Cursor cursor) {
        if (cursor.remaining() < Rtph.LENGTH) {
            return ParseResult.TRUNCATED;
        }
        RtphWords rtph = cursor.rtph;
        rtph.read(buffer, cursor.position());
        int opcode = rtph.tpOpcode();
        cursor.take(opcode == TpOpcode.UTP_DATA ? Header.UTPH : Header.RTPH);
        if (rtph.tpVer() != 0) {
            return ParseResult.BAD_TP_VERSION;
        }
        if (!cursor.trim(rtph.padding())) {
            return ParseResult.BAD_PADDING;
        }
        boolean isRtpData = (opcode & ~TpOpcode.LAST) == TpOpcode.RTP_DATA;
        if (!isRtpData && opcode != TpOpcode.UTP_DATA) {
            return parseResponse(buffer, cursor, opcode);
        }
        if (isRtpData && rtph.f()) {
            return ParseResult.OK; // A fake packet is not delivered, so its body means nothing.
        }
        int nlp = rtph.nlp();
        return nlp == Nlp.UPIH16_EIDH40
                ? ParseResult.RESERVED_TP_NLP
                : parseData(buffer, cursor, nlp);
    }

    static ParseResult parseCtp(MemorySegment buffer, Cursor cursor) {
        long at = cursor.position();
        if (!cursor.take(Header.CTPH)) {
            return ParseResult.TRUNCATED;
        }
        if (!cursor.trim(Ctph.padding(buffer, at))) {
            return ParseResult.BAD_PADDING;
        }
        return switch (Ctph.tpOpcode(buffer, at)) {
            case Ctph.DATA -> parseData(buffer, cursor, Ctph.nlp(buffer, at));
            case Ctph.CNP -> endResponse(cursor, cursor.take(Header.CETPH_CNP));
            default -> ParseResult.RESERVED_TP_OPCODE;
        };
    }

    private static ParseResult parseData(MemorySegment buffer, Cursor cursor, int nlp) {
        if (nlp >= Nlp.CIPH) {
            return nlp == Nlp.CIPH ? ParseResult.ENCRYPTED : ParseResult.RESERVED_TP_NLP;
        }
        boolean whole =
                switch (nlp) {
                    case Nlp.UPIH32_EIDH256 ->
                            cursor.take(Header.UPIH32) && cursor.take(Header.EIDH256);
                    case Nlp.UPIH16_EIDH40 ->
                            cursor.take(Header.UPIH16) && cursor.take(Header.EIDH40);
                    default -> true;
                };
        return whole
                ? TransactionParser.parse(buffer, cursor, /* compact= */ false)
                : ParseResult.TRUNCATED;
    }

    private static ParseResult parseResponse(MemorySegment buffer, Cursor cursor, int opcode) {
        return switch (opcode) {
            case TpOpcode.TPACK, TpOpcode.TPACK_CC ->
                    hasDefinedStatus(cursor.rtph)
                            ? endResponse(cursor, opcode == TpOpcode.TPACK || takeCetph(cursor))
                            : ParseResult.RESERVED_TP_STATUS;
            case TpOpcode.TPSACK -> parseSaetph(buffer, cursor);
            case TpOpcode.TPSACK_CC ->
                    takeCetph(cursor) ? parseSaetph(buffer, cursor) : ParseResult.TRUNCATED;
            case TpOpcode.CNP -> endResponse(cursor, cursor.take(Header.CETPH_CNP));
            default -> ParseResult.RESERVED_TP_OPCODE;
        };
    }

    private static boolean hasDefinedStatus(RtphWords rtph) {
        int info = rtph.rspinfo();
        return switch (rtph.rspst()) {
            case Rtph.RSPST_ACK -> true;
            case Rtph.RSPST_RNR, Rtph.RSPST_PAGE_FAULT -> info <= MAX_RETRY_TIMER;
            case Rtph.RSPST_ERROR -> info <= Rtph.RSPINFO_REMOTE_ABORT;
            case Rtph.RSPST_TAACK -> info <= Rtph.RSPINFO_SUCCESS;
            default -> false;
        };
    }

    private static boolean takeCetph(Cursor cursor) {
        long at = cursor.position();
        if (!cursor.take(Header.CETPH_LDCP)) {
            return false;
        }
        cursor.mark(Header.CETPH_CAQM, at, CetphCaqm.LENGTH);
        return true;
    }

    private static ParseResult parseSaetph(MemorySegment buffer, Cursor cursor) {
        if (cursor.remaining() < Saetph.MIN_LENGTH) {
            return ParseResult.TRUNCATED;
        }
        int length = Saetph.length(buffer, cursor.position());
        return length < 0
                ? ParseResult.RESERVED_BITMAP_SIZE
                : endResponse(cursor, cursor.take(Header.SAETPH, length));
    }

    private static ParseResult endResponse(Cursor cursor, boolean whole) {
        if (!whole) {
            return ParseResult.TRUNCATED;
        }
        return cursor.remaining() == 0 ? ParseResult.OK : ParseResult.TRAILING_BYTES;
    }
}
