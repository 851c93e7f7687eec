package io.ubswitch.perf.transfer;

import java.io.IOException;

/**
 * One run at one size. It ends at whichever of its two limits comes first.
 *
 * @param pass chooses the data, so that what an earlier round left does not pass the check
 */
record Round(long bytes, int pass, long iterations, long durationNs) {
    static final long NO_LIMIT = Long.MAX_VALUE;
    static final int PASSES = 1 << 24;

    long[] toWords() {
        return new long[] {bytes, pass, iterations, durationNs};
    }

    static Round read(Plan plan, Message message) throws IOException {
        return new Round(
                message.next(1, plan.maxBytes()),
                (int) message.next(0, PASSES - 1),
                message.next(1, NO_LIMIT),
                message.nextCount());
    }
}
