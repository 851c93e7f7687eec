package io.ubswitch.endpoint.transport;

import static java.util.Objects.requireNonNull;

import io.ubswitch.status.Syndrome;
import org.jspecify.annotations.Nullable;

/** The way to one peer for the Jetties of one {@link Profile}, and for that peer's answers. */
public abstract sealed class Conduit<U extends ConduitUser> permits Connection, Connectionless {
    final Transport<U> transport;
    final Environment environment;
    final long key;

    /** Whether the transport visits it in each cycle. */
    boolean isActive;

    private final int peerCna;
    private final Profile profile;
    private @Nullable U user;

    Conduit(Transport<U> transport, int peerCna, Profile profile) {
        this.transport = transport;
        this.peerCna = peerCna;
        this.profile = profile;
        environment = transport.environment();
        key = profile.key();
    }

    public final U user() {
        return requireNonNull(user);
    }

    public final int peerCna() {
        return peerCna;
    }

    public final Profile profile() {
        return profile;
    }

    /** Says that the user has something new to send. */
    public final void activate() {
        transport.activate(this);
    }

    /** Tells the peer, without making sure that it hears, to free one of its sequence contexts. */
    public final void releaseContext(int scid) {
        transport.tell(this, new SetupMessage.Release(key, scid));
    }

    /** The most payload that a packet sent on it holds. */
    public abstract int mtu();

    /** Whether it is known to lead to some other life of the peer than this one. */
    public abstract boolean leadsPast(long incarnation);

    /** The life of the peer that it leads to, or 0 if that is not known. */
    public long peerIncarnation() {
        return 0;
    }

    /** Fails all its work, and tells the peer if there is a way to. */
    public abstract void close(Syndrome cause);

    final void setUser(U owner) {
        user = owner;
    }

    abstract void onLinkUp();

    /** The first step of a cycle: runs the user's timers, and sends acknowledgements. */
    abstract void prepare();

    /** The second: sends about so many bytes of data packets at most, and returns how many. */
    abstract int transmit(int budgetBytes);

    /** The third: runs its own timers, and returns when it needs the next cycle. */
    abstract long runTimers();

    abstract boolean isIdle();

    /** Whether forgetting it would lose nothing. */
    abstract boolean isEmpty();

    /** It is being forgotten. */
    void dispose() {}
}
