package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.wire.network.Cci;
import io.ubswitch.wire.transport.CetphCnp;
import java.lang.foreign.MemorySegment;

/** Answers FECN marks and FECN_RTT timestamps with CNPs, merging those that come close together. */
final class Notifier {
    private static final long INTERVAL_NS = 50_000;
    private static final int NO_TIMESTAMP = -1;

    private final Environment environment;
    private long nextNs;
    private boolean isOwed;
    private int ecn;
    private boolean isLastHop;
    private int timestamp = NO_TIMESTAMP;

    Notifier(Environment environment) {
        this.environment = environment;
    }

    static boolean isMarked(int cci) {
        boolean isFecn = Cci.mode(cci) == Cci.MODE_FECN || Cci.mode(cci) == Cci.MODE_FECN_RTT;
        return isFecn && (Cci.fecn(cci) == Cci.FECN_LIGHT || Cci.fecn(cci) == Cci.FECN_SEVERE);
    }

    void onData(int cci) {
        if (isMarked(cci)) {
            isOwed = true;
            isLastHop = Cci.loc(cci);
            ecn |= Cci.fecn(cci) == Cci.FECN_SEVERE ? CetphCnp.ECN_SEVERE : CetphCnp.ECN_MINOR;
        }
        if (Cci.mode(cci) == Cci.MODE_FECN_RTT && Cci.timestamp(cci) != timestamp) {
            isOwed = true;
            timestamp = Cci.timestamp(cci);
        }
    }

    boolean isIdle() {
        return !isOwed;
    }

    boolean isDue() {
        return isOwed && environment.nowNs >= nextNs;
    }

    /** One that is due and unsent waits for the link, which needs no deadline. */
    long deadlineNs() {
        return isOwed && environment.nowNs < nextNs ? nextNs : NO_DEADLINE;
    }

    /** The CNP's own CCI, which returns the timestamp since its CETPH has no place for it. */
    int cci() {
        return timestamp == NO_TIMESTAMP
                ? 0
                : Cci.withTimestamp(Cci.withMode(0, Cci.MODE_FECN_RTT), timestamp);
    }

    /** Writes the CETPH of a CNP that is being sent. */
    void write(MemorySegment buffer, long at) {
        CetphCnp.write(buffer, at, ecn, isLastHop);
        nextNs = environment.nowNs + INTERVAL_NS;
        isOwed = false;
        ecn = CetphCnp.ECN_NONE;
    }
}
