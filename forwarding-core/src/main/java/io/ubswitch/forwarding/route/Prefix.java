package io.ubswitch.forwarding.route;

/** The first {@code length} bits of an address that is left-aligned in 128 bits. */
public record Prefix(Family family, long high, long low, int length) {
    public static final Prefix DEFAULT = new Prefix(Family.ANY, 0, 0, 0);

    /** The address spaces. {@code ANY} has one prefix: the route of last resort for all. */
    public enum Family {
        CNA,
        IPV4,
        IPV6,
        ANY
    }

    public static Prefix cna(int cna, int length) {
        return new Prefix(Family.CNA, alignCna(cna), 0, length);
    }

    public static Prefix ipv4(int address, int length) {
        return new Prefix(Family.IPV4, alignIpv4(address), 0, length);
    }

    Prefix truncatedTo(int bits) {
        return new Prefix(family, high & firstBits(bits), low & firstBits(bits - Long.SIZE), bits);
    }

    private static long firstBits(int count) {
        return count <= 0 ? 0 : -1L << (Long.SIZE - Math.min(count, Long.SIZE));
    }

    static long alignCna(int cna) {
        return (long) cna << (Long.SIZE - 24);
    }

    static long alignIpv4(int address) {
        return (long) address << Integer.SIZE;
    }
}
