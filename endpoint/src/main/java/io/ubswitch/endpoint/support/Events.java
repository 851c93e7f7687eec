package io.ubswitch.endpoint.support;

import io.ubswitch.status.Syndrome;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The latest things that went wrong outside any work of this side's own. */
public final class Events {
    private static final int MAX_ENTRIES = 256;

    /** All but the cause and the peer are 0 where they do not apply. */
    public record Entry(
            Syndrome syndrome, int peerCna, int peerJetty, int tassn, long address, long length) {}

    private final ArrayDeque<Entry> entries = new ArrayDeque<>();
    private final Tally tally;

    public Events(Tally tally) {
        this.tally = tally;
    }

    /** The oldest that is kept. */
    public @Nullable Entry poll() {
        return entries.pollFirst();
    }

    public void raise(Syndrome syndrome, int peerCna) {
        raise(new Entry(syndrome, peerCna, 0, 0, 0, 0));
    }

    /** Counts it too. */
    public void raise(Entry entry) {
        tally.count(entry.syndrome());
        if (entries.size() == MAX_ENTRIES) {
            entries.removeFirst();
        }
        entries.addLast(entry);
    }
}
