package io.ubswitch.config;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads IP addresses. Nothing here looks a name up. */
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
}
