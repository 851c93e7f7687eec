package io.ubswitch.config;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * One port, with defaults filled in.
 *
 * @param npi the partition ids allowed in and out; absent for no filter, and an empty list passes
 *     no IP frame
 * @param rateBitsPerSecond paces egress; absent for as fast as it goes
 * @param mtuBytes the largest IP packet to send; absent for the MTU of the route to the peer
 * @param lanes how many VLs a udp link offers
 * @param linkTimeout the silence after which a udp link is down
 */
public record PortConfig(
        String name,
        PortType type,
        HostPort listen,
        HostPort peer,
        Optional<List<Integer>> npi,
        OptionalLong rateBitsPerSecond,
        OptionalInt mtuBytes,
        int lanes,
        Duration linkTimeout,
        QueueConfig queues) {
    public static final int MAX_LANES = 16;
    public static final Duration DEFAULT_LINK_TIMEOUT = Duration.ofSeconds(3);

    public PortConfig {
        npi = npi.map(List::copyOf);
    }

    /** A port with every optional setting at its default. */
    public static PortConfig of(String name, PortType type, HostPort listen, HostPort peer) {
        return new PortConfig(
                name,
                type,
                listen,
                peer,
                Optional.empty(),
                OptionalLong.empty(),
                OptionalInt.empty(),
                MAX_LANES,
                DEFAULT_LINK_TIMEOUT,
                QueueConfig.DEFAULT);
    }
}
