package io.ubswitch.endpoint.transport;

/**
 * An RTP channel at one moment.
 *
 * @param state "idle", "sending", "retrying" after a timeout, or "dormant" until the peer returns
 * @param windowBytes what congestion control allows, which may be unlimited
 * @param roundTripNs smoothed, or 0 before the first sample
 */
public record ChannelStatus(
        String state,
        int localTpn,
        int remoteTpn,
        int unackedPackets,
        long windowBytes,
        long roundTripNs,
        long retransmits) {}
