package io.ubswitch.endpoint.network;

import java.util.List;
import java.util.stream.IntStream;

/**
 * An endpoint's addresses and partitions.
 *
 * @param cna the Primary CNA
 * @param portCnas for each port its Port CNA, or {@link #NO_PORT_CNA}
 * @param upi the Entity's partition
 * @param npis the network partitions, each with {@link #LOW_PRIVILEGE} or without; the first is for
 *     whatever chooses none
 * @param laneBySl the VL of each of the 16 service levels
 */
public record NetworkSettings(
        int cna,
        List<Integer> portCnas,
        int upi,
        List<Integer> npis,
        IpPlan ipPlan,
        List<Integer> laneBySl) {
    public static final int MAX_PORTS = 8;
    public static final int NO_PORT_CNA = 0;
    public static final int SERVICE_LEVELS = 16;
    public static final int LOW_PRIVILEGE = 1 << 24;
    public static final int DEFAULT_NPI = 1;

    /** The partition of a fabric without a manager, and of every packet that has no UPIH. */
    public static final int DEFAULT_UPI = 1;

    /** The next is the fabric manager's, and the last that a 16-bit UPIH can hold. */
    public static final int LAST_UPI = 0x7FFE;

    /** Each service level on the lane of its own number. */
    public static final List<Integer> SAME_LANES =
            IntStream.range(0, SERVICE_LEVELS).boxed().toList();

    public NetworkSettings {
        portCnas = List.copyOf(portCnas);
        npis = List.copyOf(npis);
        laneBySl = List.copyOf(laneBySl);
    }

    /** The usual settings for an endpoint with these ports. */
    public static NetworkSettings of(int cna, List<Integer> portCnas) {
        return new NetworkSettings(
                cna, portCnas, DEFAULT_UPI, List.of(DEFAULT_NPI), IpPlan.DEFAULT, SAME_LANES);
    }

    /** The id of the partition for whatever chooses none. */
    public int firstNpiId() {
        return npis.getFirst() & ~LOW_PRIVILEGE;
    }
}
