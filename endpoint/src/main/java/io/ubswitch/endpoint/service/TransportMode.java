package io.ubswitch.endpoint.service;

/** What carries a Jetty's requests (section 6.3). */
public enum TransportMode {
    /** The reliable transport: channels that repair loss from end to end. */
    RTP,
    /** The compact transport: no channel, so it relies on lossless links. */
    CTP,
    /** The unreliable transport. */
    UTP,
    /** No transport header, and compact transaction headers: for loads and stores. */
    BYPASS
}
