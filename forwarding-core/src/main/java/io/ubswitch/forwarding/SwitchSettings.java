package io.ubswitch.forwarding;

import io.ubswitch.management.SwitchNode;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a switch is assembled from.
 *
 * @param cna the switch's own address, or {@link #NO_CNA}
 * @param queueTimeoutNs how long a lane may go unserved before it is emptied, or {@link
 *     #NO_TIMEOUT}
 * @param isAdaptive whether per-packet frames take the shortest queue, not each port in turn
 * @param shardCount how many threads will share the ports; port n belongs to shard n mod this
 */
public record SwitchSettings(
        String name,
        int cna,
        long queueTimeoutNs,
        boolean isAdaptive,
        int shardCount,
        List<PortSettings> ports) {
    public static final int NO_CNA = SwitchNode.NO_CNA;

    /** Over a century, yet safe to add to the time. */
    public static final long NO_TIMEOUT = Long.MAX_VALUE / 2;

    /** The most ports that a node may have (§10.2). */
    private static final int MAX_PORTS = 16_384;

    public SwitchSettings {
        if (shardCount < 1 || ports.size() > MAX_PORTS) {
            throw new IllegalArgumentException(
                    "a switch has at least one shard and at most " + MAX_PORTS + " ports");
        }
        ports = List.copyOf(ports);
    }

    /** With no address and no ports, for a switch that gets its settings by a change. */
    public static SwitchSettings blank(String name, int shardCount) {
        return new SwitchSettings(name, NO_CNA, NO_TIMEOUT, false, shardCount, List.of());
    }

    public SwitchSettings withPorts(List<PortSettings> newPorts) {
        return new SwitchSettings(name, cna, queueTimeoutNs, isAdaptive, shardCount, newPorts);
    }

    int shardOf(int port) {
        return port % shardCount;
    }

    int[] portsOf(int shard) {
        return IntStream.range(0, ports.size()).filter(port -> shardOf(port) == shard).toArray();
    }
}
