package io.ubswitch.endpoint;

import io.ubswitch.endpoint.transaction.Entity;
import io.ubswitch.status.Syndrome;

/** A peer's request that this context refused. The peer learns that it failed, but not why. */
public final class Event {
    private final Entity.Refusal refusal;

    Event(Entity.Refusal refusal) {
        this.refusal = refusal;
    }

    /** The check that failed. */
    public Syndrome syndrome() {
        return refusal.syndrome();
    }

    /** The CNA of the peer. */
    public int peerCna() {
        return refusal.peerCna();
    }

    /** The id of the peer's Jetty that made the request. */
    public int peerJettyId() {
        return refusal.peerJetty();
    }

    /** A line for people; its form may change. */
    @Override
    public String toString() {
        String range =
                refusal.length() == 0
                        ? ""
                        : " for %d bytes at 0x%X".formatted(refusal.length(), refusal.address());
        return "refused TASSN %d of Jetty %d at %s%s: %s"
                .formatted(
                        refusal.tassn(),
                        peerJettyId(),
                        Checks.cnaText(peerCna()),
                        range,
                        syndrome().describe());
    }
}
