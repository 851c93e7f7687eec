package io.ubswitch.perf.soak.load;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** What a process tells the supervisor. */
public sealed interface News extends Serializable {
    /** Right after a full collection. */
    record Heap(long liveBytes, long committedBytes) implements News {}

    record Violated(Violation violation) implements News {}

    /** The requests of one kind of transport that ended with one syndrome. */
    record Failure(boolean isRtp, String syndrome, long count, String example)
            implements Serializable {
        /** A visit's failure is named like {@code urpc:TIMEOUT}. */
        static final String AFTER_LAYER = ":";

        public boolean isOfLayer() {
            return syndrome.contains(AFTER_LAYER);
        }
    }

    /**
     * A worker's work since its last such news.
     *
     * @param operations those that succeeded, by kind
     * @param latencyUs that of small requests over RTP
     */
    record Done(
            Map<String, Long> operations,
            long verifiedBytes,
            List<Failure> failures,
            Histogram latencyUs)
            implements News {}

    /**
     * Where a worker stands.
     *
     * @param untried a service that has not yet succeeded in this round; empty if all have
     * @param oldest the request that has waited longest; empty if none waits
     * @param books present once the round has ended and nothing waits
     */
    record Standing(int cna, int round, String untried, String oldest, @Nullable Books books)
            implements News {}
}
