package io.ubswitch.endpoint;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.support.Events;
import io.ubswitch.status.Syndrome;

/**
 * An asynchronous event: something that happened outside any one piece of this context's work. A
 * peer learns that its request failed, but only the event here says why.
 */
public final class Event {
    private final Events.Entry entry;

    Event(Events.Entry entry) {
        this.entry = entry;
    }

    /** What it is about. */
    public EventKind kind() {
        return entry.kind();
    }

    /** For an event of a local Jetty, JFS or JFR, its id; otherwise 0. */
    public int jettyId() {
        return isOfPort() ? 0 : entry.subject();
    }

    /** For an event of a port, its number from 0 in the order of the builder; otherwise -1. */
    public int port() {
        return isOfPort() ? entry.subject() : -1;
    }

    /** The cause, such as the check that failed, or {@link Syndrome#NONE} if it is no fault. */
    public Syndrome syndrome() {
        return entry.syndrome();
    }

    /** The CNA of the peer, or 0 if none is involved. */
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
        String cause = syndrome() == Syndrome.NONE ? "" : ": " + syndrome().describe();
        return switch (kind()) {
            case REQUEST_REFUSED -> refusal() + cause;
            case PEER_FAULT -> "peer " + Checks.cnaText(peerCna()) + cause;
            case PORT_DOWN, PORT_ACTIVE -> kind() + " on port " + port() + cause;
            default -> kind() + " on Jetty " + jettyId() + cause;
        };
    }

    private boolean isOfPort() {
        return kind() == EventKind.PORT_DOWN || kind() == EventKind.PORT_ACTIVE;
    }

    private String refusal() {
        String range =
                entry.length() == 0
                        ? ""
                        : " for %d bytes at 0x%X".formatted(entry.length(), entry.address());
        return "refused TASSN %d of Jetty %d at %s%s"
                .formatted(entry.tassn(), peerJettyId(), Checks.cnaText(peerCna()), range);
    }
}
