package io.ubswitch.endpoint.service;

/** The network header of a Jetty's frames (section 5.2). */
public enum HeaderFormat {
    /** 24-bit addresses: CFG 7. */
    CNA24,
    /** 16-bit addresses: CFG 6, or CFG 9 for bypass. Both ends need a CNA up to 0xFFFF. */
    CNA16,
    /** CFG 3. */
    IPV4,
    /** CFG 4. */
    IPV6;

    /** Whether frames carry an IP header, and so an NPI. */
    public boolean isIp() {
        return this == IPV4 || this == IPV6;
    }
}
