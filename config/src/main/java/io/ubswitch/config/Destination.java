package io.ubswitch.config;

import io.ubswitch.wire.network.IpText;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a route matches. The address is left-aligned in 128 bits and zero past the prefix, so CNA
 * 0x000202 has {@code high} 0x0002_0200_0000_0000 and {@code prefixLength} 24.
 */
public record Destination(Kind kind, long high, long low, int prefixLength)
        implements Comparable<Destination> {
    public static final Destination DEFAULT = new Destination(Kind.DEFAULT, 0, 0, 0);

    /** An address family. {@code DEFAULT} matches what no other route does, in every family. */
    public enum Kind {
        CNA(24),
        IPV4(32),
        IPV6(128),
        DEFAULT(0);

        private final int addressBits;

        Kind(int addressBits) {
            this.addressBits = addressBits;
        }

        public int addressBits() {
            return addressBits;
        }
    }

    /** Exactly one CNA. */
    public static Destination cna(int cna) {
        int bits = Kind.CNA.addressBits();
        return new Destination(Kind.CNA, (long) cna << (Long.SIZE - bits), 0, bits);
    }

    /** Reads a CNA or an IP address, each with an optional prefix length, or "default". */
    public static Destination parse(String typed) {
        String text = typed.strip();
        if (text.equalsIgnoreCase("default")) {
            return DEFAULT;
        }
        int slash = text.indexOf('/');
        if (slash < 0) {
            return address(text, text);
        }
        Destination address = address(text.substring(0, slash).strip(), text);
        Destination prefix = address.truncatedTo(lengthOf(text, slash, address.kind));
        if (prefix.high != address.high || prefix.low != address.low) {
            throw new InvalidValueException(
                    text,
                    "has bits set past its prefix length; write "
                            + prefix
                            + " for the prefix, or "
                            + address
                            + " for the one address");
        }
        return prefix;
    }

    private static Destination address(String address, String whole) {
        if (Values.isNumber(address) && !address.contains(".")) {
            return cna(Values.cna(address));
        }
        byte[] bytes =
                IpLiterals.parse(address)
                        .orElseThrow(
                                () ->
                                        new InvalidValueException(
                                                whole,
                                                "is not a destination; use a CNA (0x000202), a CNA"
                                                        + " prefix (0x000200/16), an IP prefix"
                                                        + " (10.1.0.0/16, fd00::/64) or default"));
        Kind kind = bytes.length == IpLiterals.IPV4_BYTES ? Kind.IPV4 : Kind.IPV6;
        ByteBuffer aligned = ByteBuffer.wrap(Arrays.copyOf(bytes, IpLiterals.IPV6_BYTES));
        return new Destination(kind, aligned.getLong(), aligned.getLong(), kind.addressBits());
    }

    private static int lengthOf(String text, int slash, Kind kind) {
        try {
            return Values.integer(text.substring(slash + 1), 0, kind.addressBits());
        } catch (InvalidValueException _) {
            throw new InvalidValueException(
                    text, "has a wrong prefix length; use 0 to " + kind.addressBits());
        }
    }

    private Destination truncatedTo(int length) {
        return new Destination(
                kind, high & leadingOnes(length), low & leadingOnes(length - Long.SIZE), length);
    }

    private static long leadingOnes(int count) {
        return count <= 0 ? 0 : -1L << Math.max(0, Long.SIZE - count);
    }

    @Override
    public int compareTo(Destination other) {
        if (kind != other.kind) {
            return kind.compareTo(other.kind);
        } else if (high != other.high) {
            return Long.compareUnsigned(high, other.high);
        } else if (low != other.low) {
            return Long.compareUnsigned(low, other.low);
        }
        return Integer.compare(prefixLength, other.prefixLength);
    }

    /** The form that {@link #parse} reads. Only an exact CNA goes without its length. */
    @Override
    public String toString() {
        int bits = kind.addressBits();
        String length = "/" + prefixLength;
        return switch (kind) {
            case CNA ->
                    Values.formatCna((int) (high >>> (Long.SIZE - bits)))
                            + (prefixLength == bits ? "" : length);
            case IPV4 -> IpText.ipv4((int) (high >>> bits)) + length;
            case IPV6 -> IpText.ipv6(high, low) + length;
            case DEFAULT -> "default";
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Destination that && compareTo(that) == 0;
    }

    /** A record's own hash would leave the low bits, which pick the bucket, nearly constant. */
    @Override
    public int hashCode() {
        long golden = 0x9E37_79B9_7F4A_7C15L;
        return Long.hashCode((Long.reverseBytes(high) * golden + low + prefixLength) * golden);
    }
}
