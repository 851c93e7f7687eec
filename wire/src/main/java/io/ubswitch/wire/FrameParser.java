package io.ubswitch.wire;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.ScanHeader;
import io.ubswitch.wire.network.Udp;
import io.ubswitch.wire.transaction.BtahWord;
import io.ubswitch.wire.transport.RtphWords;
import java.lang.foreign.MemorySegment;

/**
 * Finds and validates the headers of a frame. Whatever the bytes, it does not throw, allocate or
 * read outside the frame. Checksums are separate calls: see {@link #hasIcrc}.
 *
 * <p>An instance belongs to one thread, and its accessors describe the last frame parsed. After a
 * fault they describe the headers that were found whole. Offsets count from the buffer's start.
 */
public final class FrameParser {
    /** The offset of a header that the frame does not have. */
    public static final long ABSENT = -1;

    private final Cursor cursor = new Cursor();
    private boolean hasIcrc;

    /** Parses a frame from its LPH to its last byte, or a control block. */
    public ParseResult parse(MemorySegment buffer, long offset, int length) {
        cursor.start(offset, length);
        hasIcrc = false;
        if (length < Lph.LENGTH) {
            return ParseResult.TRUNCATED;
        }
        int cfg = Lph.cfg(buffer, offset);
        if (cfg == Cfg.CONTROL) {
            return ControlBlockParser.parse(buffer, cursor);
        }
        cursor.take(Header.LPH);
        // Go on after a wrong length, so that tools can show the rest of such a frame.
        ParseResult result = parseNetwork(buffer, cfg);
        int declared = Lph.frameLength(buffer, offset);
        if (declared != length) {
            return declared < 0 ? ParseResult.RESERVED_PLENGTH : ParseResult.LENGTH_MISMATCH;
        }
        return result;
    }

    /** The 8-byte CETPH does not name its form, so both forms are reported. */
    public boolean has(Header header) {
        return cursor.has(header);
    }

    /** The header's first byte, or {@link #ABSENT}. */
    public long offset(Header header) {
        return cursor.offset(header);
    }

    /** The header's bytes, or 0 if it is absent. */
    public int length(Header header) {
        return cursor.length(header);
    }

    /** The fields of the RTPH, if there is one. */
    public RtphWords rtph() {
        return cursor.rtph;
    }

    /** The fields of the BTAH of either form, if there is one. */
    public BtahWord btah() {
        return cursor.btah;
    }

    /** The first byte after the headers. */
    public long payloadOffset() {
        return cursor.position();
    }

    /** The bytes after the headers, without padding and ICRC. */
    public int payloadLength() {
        return cursor.remaining();
    }

    /** Whether the frame ends in an ICRC, for {@link Icrc#isValid} to check. */
    public boolean hasIcrc() {
        return hasIcrc;
    }

    private ParseResult parseNetwork(MemorySegment buffer, int cfg) {
        return switch (cfg) {
            case Cfg.CNA24 -> parseCna24(buffer);
            case Cfg.CNA16 -> parseCna16(buffer);
            case Cfg.CNA16_COHERENT -> parseCoherent(buffer);
            case Cfg.IPV4 -> parseIpv4(buffer);
            case Cfg.IPV6 -> parseIpv6(buffer);
            case Cfg.NEIGHBOUR ->
                    cursor.take(Header.NEIGHBOUR) ? ParseResult.OK : ParseResult.TRUNCATED;
            default -> ParseResult.RESERVED_CFG;
        };
    }

    private ParseResult parseCna24(MemorySegment buffer) {
        long at = cursor.position();
        if (!cursor.take(Header.NTH24) || !trimIcrc()) {
            return ParseResult.TRUNCATED;
        }
        return switch (Nth24.nlp(buffer, at)) {
            case Nth24.NLP_RTPH -> TransportParser.parseRtpOrUtp(buffer, cursor);
            case Nth24.NLP_CTPH -> TransportParser.parseCtp(buffer, cursor);
            default -> ParseResult.RESERVED_NTH_NLP;
        };
    }

    private ParseResult parseCna16(MemorySegment buffer) {
        long at = cursor.position();
        if (!cursor.take(Header.NTH16) || !trimIcrc()) {
            return ParseResult.TRUNCATED;
        }
        return switch (Nth16.nlp(buffer, at)) {
            case Nth16.NLP_CTPH -> TransportParser.parseCtp(buffer, cursor);
            case Nth16.NLP_ENUMERATION -> parseEnumeration(buffer);
            default -> ParseResult.RESERVED_NTH_NLP;
        };
    }

    private ParseResult parseCoherent(MemorySegment buffer) {
        long at = cursor.position();
        if (!cursor.take(Header.NTH16)) {
            return ParseResult.TRUNCATED;
        }
        if (Nth16.nlp(buffer, at) != Nth16.NLP_TAH) {
            return ParseResult.RESERVED_NTH_NLP;
        }
        return TransactionParser.parse(buffer, cursor, /* compact= */ true);
    }

    private ParseResult parseEnumeration(MemorySegment buffer) {
        if (!cursor.take(Header.UPIH16)
                || !cursor.skip(ScanHeader.LEADING_PAD)
                || cursor.remaining() < ScanHeader.MIN_LENGTH) {
            return ParseResult.TRUNCATED;
        }
        int length = ScanHeader.length(buffer, cursor.position());
        if (length < 0) {
            return ParseResult.RESERVED_SCAN_TYPE;
        }
        return cursor.take(Header.SCAN, length) ? ParseResult.OK : ParseResult.TRUNCATED;
    }

    private ParseResult parseIpv4(MemorySegment buffer) {
        if (!cursor.take(Header.NTH_IP) || cursor.remaining() < Ipv4.LENGTH) {
            return ParseResult.TRUNCATED;
        }
        long at = cursor.position();
        int headerLength = Ipv4.headerLength(buffer, at);
        if (!cursor.take(Header.IPV4, Math.max(headerLength, Ipv4.LENGTH))) {
            return ParseResult.TRUNCATED;
        }
        if (Ipv4.version(buffer, at) != 4 || headerLength < Ipv4.LENGTH) {
            return ParseResult.BAD_IP_HEADER;
        }
        if (Ipv4.totalLength(buffer, at) != headerLength + cursor.remaining()) {
            return ParseResult.BAD_IP_LENGTH;
        }
        boolean isUdp = Ipv4.protocol(buffer, at) == Udp.PROTOCOL && !Ipv4.isFragment(buffer, at);
        return isUdp ? parseUdp(buffer) : ParseResult.OK;
    }

    private ParseResult parseIpv6(MemorySegment buffer) {
        if (!cursor.take(Header.NTH_IP) || !cursor.take(Header.IPV6)) {
            return ParseResult.TRUNCATED;
        }
        long at = cursor.offset(Header.IPV6);
        if (Ipv6.version(buffer, at) != 6) {
            return ParseResult.BAD_IP_HEADER;
        }
        if (Ipv6.payloadLength(buffer, at) != cursor.remaining()) {
            return ParseResult.BAD_IP_LENGTH;
        }
        return Ipv6.nextHeader(buffer, at) == Udp.PROTOCOL ? parseUdp(buffer) : ParseResult.OK;
    }

    private ParseResult parseUdp(MemorySegment buffer) {
        long at = cursor.position();
        if (!cursor.take(Header.UDP)) {
            return ParseResult.TRUNCATED;
        }
        if (Udp.destinationPort(buffer, at) != Udp.UB_PORT) {
            return ParseResult.OK;
        }
        if (Udp.length(buffer, at) != Udp.LENGTH + cursor.remaining()) {
            return ParseResult.BAD_UDP_LENGTH;
        }
        return trimIcrc() ? TransportParser.parseRtpOrUtp(buffer, cursor) : ParseResult.TRUNCATED;
    }

    private boolean trimIcrc() {
        hasIcrc = cursor.trim(Icrc.LENGTH);
        return hasIcrc;
    }
}
