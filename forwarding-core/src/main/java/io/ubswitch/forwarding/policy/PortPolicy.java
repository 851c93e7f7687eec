package io.ubswitch.forwarding.policy;

/**
 * What a port does to the frames that cross it.
 *
 * @param isTrusted whether frames with the fabric manager's privilege may come in (§10.4.1.1)
 */
public record PortPolicy(Partitions partitions, LaneMaps lanes, boolean isTrusted) {
    public static final PortPolicy OPEN = new PortPolicy(Partitions.OPEN, LaneMaps.NONE, true);
}
