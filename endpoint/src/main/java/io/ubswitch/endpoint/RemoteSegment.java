package io.ubswitch.endpoint;

import io.ubswitch.endpoint.jetty.Remote;

/** A peer's segment, imported. It holds no resource, and is good until the peer restarts. */
public final class RemoteSegment {
    final Remote remote;

    RemoteSegment(Remote remote) {
        this.remote = remote;
    }

    /** The CNA of the peer. */
    public int cna() {
        return remote.cna();
    }

    /** Its size in bytes. */
    public long length() {
        return remote.length();
    }
}
