package io.ubswitch.endpoint.network;

import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.wire.link.Lph;

/** How the next frame is to be addressed and sent. Its owner changes it from frame to frame. */
public final class Route {
    public final TransportMode transport;
    public final HeaderFormat format;
    public final int sl;

    /** The id of the network partition, for an IP format. */
    public final int npiId;

    /** The peer's Primary CNA. */
    public final int peerCna;

    /** That, or one of the peer's Port CNAs. */
    public int destination;

    /** The port to use if it works. */
    public int port;

    /** Whether the source is the port's own CNA, so that replies come back to that port. */
    public boolean isFromPort;

    public int rt = Lph.RT_SHORTEST;

    /** The LBF, or the low byte of the UDP source port. */
    public int entropy;

    public int cci;

    public Route(TransportMode transport, HeaderFormat format, int sl, int npiId, int peerCna) {
        this.transport = transport;
        this.format = format;
        this.sl = sl;
        this.npiId = npiId;
        this.peerCna = peerCna;
        destination = peerCna;
    }
}
