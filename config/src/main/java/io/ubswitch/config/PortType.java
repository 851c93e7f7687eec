package io.ubswitch.config;

import java.util.Locale;

/** How a port carries frames. */
public enum PortType {
    /** The lossless link protocol over UDP. */
    UDP,
    /** The same protocol over Aeron channels, IPC or UDP. */
    AERON,
    /** One frame per datagram, with no handshake and no credits. */
    RAW,
    /** The host's IP packets, through a TUN device. */
    TUN,
    /** A gateway to an IP network for UB over Ethernet, through a TUN device. */
    UBOE;

    /** Whether the port speaks the link protocol. Such a port is trusted unless told otherwise. */
    public boolean hasLink() {
        return this == UDP || this == AERON;
    }

    /** Whether the port's medium is a {@link Medium.Device}. */
    public boolean hasDevice() {
        return this == TUN || this == UBOE;
    }

    /** The name in config files, JSON and tables. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
