package io.ubswitch.endpoint;

import io.ubswitch.endpoint.jetty.Remote;

/**
 * A peer's segment, imported. It is immutable, holds no resource, and is good until the peer
 * restarts.
 */
public final class RemoteSegment {
    final Remote remote;

    RemoteSegment(Remote remote) {
        this.remote = remote;
    }

    /** The CNA of the peer. */
    public int cna() {
        return remote.cna();
    }

    /** The UB address of its first byte, which is aligned as the peer's memory is. */
    public long address() {
        return remote.address();
    }

    /** The same, with another token value. */
    public RemoteSegment withToken(int token) {
        return new RemoteSegment(remote.withToken(token));
    }

    /** Its size in bytes. */
    public long length() {
        return remote.length();
    }
}
