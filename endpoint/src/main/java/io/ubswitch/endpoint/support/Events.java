package io.ubswitch.endpoint.support;

import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.status.Behaviour;
import io.ubswitch.status.Syndrome;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The latest asynchronous events: the queue of the specification's JFAE. */
public final class Events {
    private static final int MAX_ENTRIES = 256;

    /**
     * Numbers are 0 where they do not apply.
     *
     * @param subject the local Jetty's id, or the port's number
     */
    public record Entry(
            EventKind kind,
            int subject,
            Syndrome syndrome,
            int peerCna,
            int peerJetty,
            int tassn,
            long address,
            long length) {
        /** An event that a peer caused. */
        public Entry(
                Syndrome cause, int peerCna, int peerJetty, int tassn, long address, long length) {
            this(
                    cause.behaviour() == Behaviour.REFUSE
                            ? EventKind.REQUEST_REFUSED
                            : EventKind.PEER_FAULT,
                    0,
                    cause,
                    peerCna,
                    peerJetty,
                    tassn,
                    address,
                    length);
        }

        boolean isCausedByPeer() {
            return kind == EventKind.REQUEST_REFUSED || kind == EventKind.PEER_FAULT;
        }
    }

    private final ArrayDeque<Entry> entries = new ArrayDeque<>();
    private final Tally tally;

    public Events(Tally tally) {
        this.tally = tally;
    }

    public Tally tally() {
        return tally;
    }

    public boolean hasEntry() {
        return !entries.isEmpty();
    }

    /** The oldest that is kept. */
    public @Nullable Entry poll() {
        return entries.pollFirst();
    }

    public void raise(Syndrome syndrome, int peerCna) {
        raise(new Entry(syndrome, peerCna, 0, 0, 0, 0));
    }

    public void raise(EventKind kind, int subject, Syndrome syndrome, int peerCna) {
        raise(new Entry(kind, subject, syndrome, peerCna, 0, 0, 0, 0));
    }

    /** Counts it too. However many a peer causes, they push out none of this side's own. */
    public void raise(Entry entry) {
        if (entry.syndrome() != Syndrome.NONE) {
            tally.count(entry.syndrome(), entry.peerCna());
        }
        entries.addLast(entry);
        if (entries.size() > MAX_ENTRIES) {
            entries.remove(
                    entries.stream()
                            .filter(Entry::isCausedByPeer)
                            .findFirst()
                            .orElse(entries.getFirst()));
        }
    }
}
