package io.ubswitch.endpoint;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.Remote;

/**
 * A peer's Jetty, JFR or Jetty group, imported. It is immutable, holds no resource, and is good
 * until the peer restarts.
 */
public final class RemoteJetty {
    final Remote remote;

    RemoteJetty(Remote remote) {
        this.remote = remote;
    }

    /**
     * Names a Jetty that has a {@linkplain JettyBuilder#wellKnownId well-known id}, without asking
     * the peer. It stays good when the peer restarts.
     */
    public static RemoteJetty wellKnown(int cna, int id, int token) {
        return new RemoteJetty(
                new Remote(Checks.cna(cna), Remote.ANY_LIFE, Checks.wellKnownId(id), 0, 0, token));
    }

    /**
     * Names a Jetty, a JFR or a group by its {@link Receiver#descriptor}, without asking the peer.
     * If that has restarted since, work for it fails.
     *
     * @throws IllegalArgumentException if the text is no such descriptor
     */
    public static RemoteJetty described(String descriptor, int token) {
        return new RemoteJetty(Descriptor.JETTY.decode(descriptor, token));
    }

    /** The CNA of the peer. */
    public int cna() {
        return remote.cna();
    }

    /** Its id at the peer. */
    public int id() {
        return remote.id() & Remote.ID_MASK;
    }

    /** Whether it is a Jetty group. */
    public boolean isGroup() {
        return (remote.id() & Remote.GROUP) != 0;
    }

    /** The same, for messages with a hint of 0 to 255, by which a group may choose its member. */
    public RemoteJetty withHint(int hint) {
        return new RemoteJetty(remote.withHint(Checks.within("a hint", hint, 0, 255)));
    }

    /** The same, with another token value. */
    public RemoteJetty withToken(int token) {
        return new RemoteJetty(remote.withToken(token));
    }

    /**
     * Memory of the same peer, for protocols that pass on {@link Segment#tokenId} and {@link
     * Segment#address} themselves. The peer checks it all at each access.
     */
    public RemoteSegment segmentAt(int tokenId, long address, long length, int token) {
        Checks.within("a TokenID", tokenId, 0, Remote.ID_MASK);
        if (length < 0) {
            throw new IllegalArgumentException("a length cannot be negative, as is " + length);
        }
        return new RemoteSegment(
                new Remote(remote.cna(), remote.incarnation(), tokenId, address, length, token));
    }

    /**
     * Whether the other names the same Jetty of the same life of the peer, token and hint aside.
     */
    public boolean isSameAs(RemoteJetty other) {
        return cna() == other.cna()
                && id() == other.id()
                && isGroup() == other.isGroup()
                && Remote.areOneLife(remote.incarnation(), other.remote.incarnation());
    }
}
