package io.ubswitch.wire.decode;

import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.link.Lch;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.ScanHeader;
import io.ubswitch.wire.transaction.Beetah;
import io.ubswitch.wire.transport.Saetph;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Checks the length of a header that is given on its own. */
final class HeaderLengths {
    private HeaderLengths() {}

    static @Nullable String fault(Header header, MemorySegment bytes) {
        long given = bytes.byteSize();
        return switch (header) {
            case SAETPH, SCAN, IPV4, INIT, PARAM_EXCHG ->
                    given < header.minLength()
                            ? mismatch(header, "at least " + byteCount(header.minLength()), given)
                            : statedLengthFault(header, bytes);
            case BEETAH ->
                    given <= Beetah.MAX_LENGTH && Beetah.lengthFor((int) given * Byte.SIZE) > 0
                            ? null
                            : mismatch(header, "8, 16, 32, 64 or 128 bytes", given);
            default ->
                    given == header.minLength()
                            ? null
                            : mismatch(header, byteCount(header.minLength()), given);
        };
    }

    private static @Nullable String statedLengthFault(Header header, MemorySegment bytes) {
        int stated =
                switch (header) {
                    case SAETPH -> Saetph.length(bytes, 0);
                    case SCAN -> ScanHeader.length(bytes, 0);
                    case IPV4 -> Ipv4.headerLength(bytes, 0);
                    default -> Lch.blockLength(bytes, 0);
                };
        if (stated < 0) {
            return header == Header.SCAN
                    ? ParseResult.RESERVED_SCAN_TYPE.description()
                    : ParseResult.RESERVED_BITMAP_SIZE.description();
        }
        return stated == bytes.byteSize()
                ? null
                : "by its own fields, this "
                        + mismatch(header, byteCount(stated), bytes.byteSize());
    }

    private static String mismatch(Header header, String wanted, long given) {
        return header.kind() + " has " + wanted + ", not " + given;
    }

    static String byteCount(long count) {
        return count == 1 ? "1 byte" : count + " bytes";
    }
}
