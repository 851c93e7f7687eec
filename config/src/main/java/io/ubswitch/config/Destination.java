package io.ubswitch.config;

/**
 * What a route matches. The address is left-aligned in 128 bits and zero past the prefix, so CNA
 * 0x000202 has {@code high} 0x0002_0200_0000_0000 and {@code prefixLength} 24.
 */
public record Destination(Kind kind, long high, long low, int prefixLength) {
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
}
