package io.ubswitch.config;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** IP addresses as text. Nothing here looks a name up. */
final class IpLiterals {
    static final int IPV4_BYTES = 4;
    static final int IPV6_BYTES = 16;

    private static final String OCTET = "(?:0|[1-9][0-9]{0,2})";
    private static final Pattern DOTTED_QUAD = Pattern.compile(OCTET + "(?:\\." + OCTET + "){3}");

    private IpLiterals() {}

    /** Four bytes or sixteen. Short and zero-padded forms of IPv4 are ambiguous, and refused. */
    static Optional<byte[]> parse(String text) {
        boolean isIpv6 = text.contains(":");
        if (isIpv6 ? text.contains("%") : !DOTTED_QUAD.matcher(text).matches()) {
            return Optional.empty();
        }
        try {
            byte[] bytes = InetAddress.ofLiteral(text).getAddress();
            if (isIpv6 && bytes.length == IPV4_BYTES) {
                // The JDK turns an IPv4-mapped address into IPv4.
                bytes =
                        ByteBuffer.allocate(IPV6_BYTES)
                                .putLong(0)
                                .putInt(0xFFFF)
                                .put(bytes)
                                .array();
            }
            return Optional.of(bytes);
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    static String formatIpv4(int address) {
        return (address >>> 24)
                + "."
                + (address >>> 16 & 0xFF)
                + "."
                + (address >>> 8 & 0xFF)
                + "."
                + (address & 0xFF);
    }

    /** RFC 5952: lower case, with the first longest run of two or more zero groups left out. */
    static String formatIpv6(long high, long low) {
        List<String> groups = new ArrayList<>();
        int gapStart = 0;
        int gapLength = 0;
        int zeros = 0;
        for (int i = 0; i < 8; i++) {
            long group = (i < 4 ? high : low) >>> (48 - 16 * (i % 4)) & 0xFFFF;
            groups.add(Long.toHexString(group));
            zeros = group == 0 ? zeros + 1 : 0;
            if (zeros > gapLength) {
                gapLength = zeros;
                gapStart = i + 1 - zeros;
            }
        }
        if (gapLength < 2) {
            return String.join(":", groups);
        }
        return String.join(":", groups.subList(0, gapStart))
                + "::"
                + String.join(":", groups.subList(gapStart + gapLength, 8));
    }
}
