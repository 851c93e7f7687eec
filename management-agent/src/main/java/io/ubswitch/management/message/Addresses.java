package io.ubswitch.management.message;

/**
 * What a manager gives a node. Peers derive an EID from a CNA, so the two are always equal.
 *
 * @param cna or {@link #UNASSIGNED}
 * @param upi the Entity's partition, or {@link #UNASSIGNED}
 */
public record Addresses(int cna, int upi, IpNetworks networks) {
    public static final int UNASSIGNED = 0;
    public static final Addresses NONE = new Addresses(UNASSIGNED, UNASSIGNED, IpNetworks.DEFAULT);

    public Addresses withCna(int value) {
        return new Addresses(value & Bytes.CNA_MASK, upi, networks);
    }

    public Addresses withUpi(int value) {
        return new Addresses(cna, value & ManagementFrames.MANAGERS_UPI, networks);
    }

    public Addresses withNetworks(IpNetworks value) {
        return new Addresses(cna, upi, value);
    }

    public int eid() {
        return cna;
    }
}
