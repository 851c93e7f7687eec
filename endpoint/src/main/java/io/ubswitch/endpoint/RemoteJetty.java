package io.ubswitch.endpoint;

import io.ubswitch.endpoint.jetty.Remote;

/** A peer's Jetty, imported. It holds no resource, and is good until the peer restarts. */
public final class RemoteJetty {
    final Remote remote;

    RemoteJetty(Remote remote) {
        this.remote = remote;
    }

    /** The CNA of the peer. */
    public int cna() {
        return remote.cna();
    }

    /** The Jetty's {@link Jetty#id} at the peer. */
    public int id() {
        return remote.id();
    }
}
