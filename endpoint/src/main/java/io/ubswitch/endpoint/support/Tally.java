package io.ubswitch.endpoint.support;

import io.ubswitch.status.Behaviour;
import io.ubswitch.status.Syndrome;
import java.util.Arrays;

/** What an endpoint has counted. It belongs to whichever thread runs the endpoint. */
public final class Tally {
    public long framesSent;
    public long framesReceived;
    public long retransmits;
    public long sliceRetries;
    public long notifications;

    private final long[] bySyndrome = new long[Syndrome.values().length];
    private final SyndromeLog log = new SyndromeLog();
    private long nowNs;

    /** Dates what is counted from now on. */
    public void advanceTo(long timeNs) {
        nowNs = timeNs;
    }

    /** Counts a dropped frame or a refused request. */
    public void count(Syndrome syndrome) {
        count(syndrome, SyndromeLog.UNKNOWN);
    }

    public void count(Syndrome syndrome, int peerCna) {
        bySyndrome[syndrome.ordinal()]++;
        log.note(syndrome, nowNs, peerCna, SyndromeLog.UNKNOWN);
    }

    public void countFailedWork(Syndrome syndrome, int peerCna, int jetty) {
        log.note(syndrome, nowNs, peerCna, jetty).failedWork++;
    }

    public SyndromeLog log() {
        return log;
    }

    public long of(Syndrome syndrome) {
        return bySyndrome[syndrome.ordinal()];
    }

    public long of(Behaviour behaviour) {
        return Arrays.stream(Syndrome.values())
                .filter(syndrome -> syndrome.behaviour() == behaviour)
                .mapToLong(this::of)
                .sum();
    }
}
