package io.ubswitch.perf.soak;

import io.ubswitch.perf.soak.load.News;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;

/**
 * Something to do to the fabric, and to undo.
 *
 * @param members the names of the processes that it stops, commands or needs
 * @param meanwhile is repeated for as long as it lasts
 */
record Fault(
        String kind,
        String detail,
        Set<String> members,
        Harm harm,
        Action begin,
        Action meanwhile,
        Action end) {
    interface Action {
        Action NONE = () -> {};

        void run() throws IOException, InterruptedException;
    }

    /** What a fault may cost, from the least to the most. */
    enum Harm {
        /** No request may fail. */
        NONE,
        /** Frames may be lost, which only RTP repairs. */
        LOSS,
        /** Frames are repeated, reordered or changed, so nothing but RTP is used. */
        MANGLING,
        /** Hosts may be cut off, which RTP must survive unless it lasts. */
        OUTAGE,
        /** A host loses its memory. */
        RESTART;

        /**
         * RTP delivers nothing stale or damaged, and the soak closes nothing, whatever the fault.
         */
        private static final Set<String> BUGS =
                Set.of(
                        Syndrome.JFC_OVERFLOW.name(),
                        Syndrome.RESPONSE_INVALID.name(),
                        Syndrome.RESPONSE_LENGTH_MISMATCH.name(),
                        Syndrome.RESPONSE_POISONED.name());

        /** An outage lasts until all links and routes are back. */
        boolean explains(News.Failure failure, long outageNs, Duration peerTimeout) {
            return failure.isRtp()
                    ? endsChannels(outageNs, peerTimeout) && !BUGS.contains(failure.syndrome())
                    : this != NONE;
        }

        boolean endsChannels(long outageNs, Duration peerTimeout) {
            // The other half is for timers that have backed off.
            return this == RESTART || (this == OUTAGE && outageNs > peerTimeout.toNanos() / 2);
        }
    }

    Fault(String kind, String detail, Set<String> members, Harm harm, Action begin, Action end) {
        this(kind, detail, members, harm, begin, Action.NONE, end);
    }
}
