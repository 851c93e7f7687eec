package io.ubswitch.endpoint.network;

import java.nio.ByteBuffer;

/**
 * How CNAs map to IP addresses, which the specification leaves open: an address is its network's,
 * with the CNA as its last 24 bits.
 */
public record IpPlan(int ipv4Network, long ipv6High, long ipv6Low) {
    /** 10.0.0.0/8 and fd00::/104. */
    public static final IpPlan DEFAULT = new IpPlan(10 << 24, 0xFDL << 56, 0);

    /** Stands for an address outside the network; no node has CNA 0. */
    static final int FOREIGN = 0;

    private static final int CNA_MASK = 0xFF_FFFF;

    /** This plan with another network of one family, given as 4 or 16 bytes. */
    public IpPlan with(byte[] address) {
        ByteBuffer bytes = ByteBuffer.wrap(address);
        return address.length == Integer.BYTES
                ? new IpPlan(bytes.getInt() & ~CNA_MASK, ipv6High, ipv6Low)
                : new IpPlan(ipv4Network, bytes.getLong(), bytes.getLong() & ~(long) CNA_MASK);
    }

    int cnaOf(int address) {
        return (address & ~CNA_MASK) == ipv4Network ? address & CNA_MASK : FOREIGN;
    }

    int cnaOf(long high, long low) {
        return high == ipv6High && (low & ~(long) CNA_MASK) == ipv6Low
                ? (int) low & CNA_MASK
                : FOREIGN;
    }
}
