package io.ubswitch.endpoint.transport;

import java.util.List;

/**
 * What one side brings to a group of channels.
 *
 * @param incarnation random for each life of an endpoint
 * @param nonce random for each group, and never 0
 * @param tpn that of the first channel; the others follow it
 * @param portCnas the addresses besides its Primary CNA that its packets may come from
 */
record ChannelEnd(
        long incarnation, long nonce, int tpn, int firstPsn, int mtu, List<Integer> portCnas) {
    /** TPN, PSN and TPMSN all have 24 bits. */
    static final int MASK = 0xFF_FFFF;

    int tpnOf(int channel) {
        return (tpn + channel) & MASK;
    }

    int indexOf(int someTpn) {
        return (someTpn - tpn) & MASK;
    }

    boolean hasPortCna(int cna) {
        for (int i = 0; i < portCnas.size(); i++) {
            if (portCnas.get(i) == cna) {
                return true;
            }
        }
        return false;
    }
}
