package io.ubswitch.endpoint;

import io.ubswitch.endpoint.support.Events;
import io.ubswitch.status.Syndrome;

/**
 * Something that went wrong outside this context's own work: a peer's request that it refused, a
 * peer that it gave up on, or a fault of a channel or a link. A peer learns that its request
 * failed, but not why.
 */
public final class Event {
    private final Events.Entry entry;

    Event(Events.Entry entry) {
        this.entry = entry;
    }

    /** The cause, such as the check that failed. */
    public Syndrome syndrome() {
        return entry.syndrome();
    }

    /** The CNA of the peer, or 0 for a link. */
    public int peerCna() {
        return entry.peerCna();
    }

    /** For a refused request, the id of the peer's Jetty that made it; otherwise 0. */
    public int peerJettyId() {
        return entry.peerJetty();
    }

    /** A line for people; its form may change. */
    @Override
    public String toString() {
        String cause = syndrome().describe();
        if (syndrome().behaviour() != Syndrome.Behaviour.REFUSE) {
            return (peerCna() == 0 ? "a link: " : "peer " + Checks.cnaText(peerCna()) + ": ")
                    + cause;
        }
        String range =
                entry.length() == 0
                        ? ""
                        : " for %d bytes at 0x%X".formatted(entry.length(), entry.address());
        return "refused TASSN %d of Jetty %d at %s%s: %s"
                .formatted(entry.tassn(), peerJettyId(), Checks.cnaText(peerCna()), range, cause);
    }
}
