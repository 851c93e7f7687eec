package io.ubswitch.endpoint.support;

import io.ubswitch.status.Syndrome;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The latest occurrence of each syndrome, so that a flood of one pushes out no other. */
public final class SyndromeLog {
    public static final int UNKNOWN = -1;

    /** One syndrome's. */
    public static final class Entry {
        public final Syndrome syndrome;

        /** How many of this side's own requests and receives it has ended. */
        public long failedWork;

        public long timeNs;
        public int peerCna;
        public int jetty;

        private Entry(Syndrome syndrome) {
            this.syndrome = syndrome;
        }
    }

    private final Map<Syndrome, Entry> entries = new HashMap<>();

    /** The peer and the local Jetty may be {@link #UNKNOWN}. */
    Entry note(Syndrome syndrome, long nowNs, int peerCna, int jetty) {
        Entry entry = entries.computeIfAbsent(syndrome, Entry::new);
        entry.timeNs = nowNs;
        entry.peerCna = peerCna;
        entry.jetty = jetty;
        return entry;
    }

    public List<Entry> latestFirst() {
        return entries.values().stream()
                .sorted(
                        Comparator.comparingLong((Entry entry) -> -entry.timeNs)
                                .thenComparing(entry -> entry.syndrome))
                .toList();
    }
}
