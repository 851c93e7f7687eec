package io.ubswitch.perf.transfer;

import java.io.IOException;
import java.util.stream.LongStream;

/**
 * What holds for all the rounds of a test. The client sends it to the server.
 *
 * @param depth requests outstanding on each Jetty, or {@link #AUTOMATIC}
 * @param postList requests posted before each flush; {@link #AUTOMATIC} leaves that to the next
 *     poll
 * @param completionEvery one request in this many yields a completion
 * @param bitsPerSecond the most payload to move in each direction, or {@link #UNLIMITED}
 */
record Plan(
        Benchmark benchmark,
        long maxBytes,
        int jetties,
        int depth,
        int postList,
        int completionEvery,
        boolean isBothWays,
        long bitsPerSecond,
        Carriage carriage) {
    static final int AUTOMATIC = 0;
    static final long UNLIMITED = 0;
    static final long MAX_BYTES = 1 << 30;
    static final int MAX_JETTIES = 1024;
    static final int MAX_DEPTH = 32_768;
    static final int MAX_OUTSTANDING = 1 << 18;

    private static final int USUAL_DEPTH = 128;

    /** Far more than fills a path, yet little enough that a timed run ends on time. */
    private static final long USUAL_BYTES_OUTSTANDING = 64 << 20;

    int listLength() {
        return Math.max(1, postList);
    }

    /** A whole list must fit beside the requests that no completion will report yet. */
    int minDepth() {
        return listLength() + completionEvery - 1;
    }

    int depthFor(long bytes) {
        if (depth != AUTOMATIC) {
            return depth;
        }
        int usual = Math.clamp(USUAL_BYTES_OUTSTANDING / bytes / jetties, 2, USUAL_DEPTH);
        return Math.max(usual, minDepth());
    }

    int maxDepth() {
        return depthFor(1);
    }

    int mostDepth() {
        return benchmark.subject() == Benchmark.Subject.RPC ? RpcRig.MAX_DEPTH : MAX_DEPTH;
    }

    boolean areQueuesWithinLimits() {
        return maxDepth() <= mostDepth() && (long) maxDepth() * jetties <= MAX_OUTSTANDING;
    }

    long[] toWords() {
        long[] own = {
            maxBytes, jetties, depth, postList, completionEvery, isBothWays ? 1 : 0, bitsPerSecond
        };
        return LongStream.concat(LongStream.of(own), LongStream.of(carriage.toWords())).toArray();
    }

    static Plan read(Benchmark benchmark, Message message) throws IOException {
        var plan =
                new Plan(
                        benchmark,
                        message.next(1, MAX_BYTES),
                        (int) message.next(1, MAX_JETTIES),
                        (int) message.next(0, MAX_DEPTH),
                        (int) message.next(0, MAX_DEPTH),
                        (int) message.next(1, MAX_DEPTH),
                        message.next(0, 1) == 1,
                        message.nextCount(),
                        Carriage.read(message));
        if (plan.maxDepth() < plan.minDepth()
                || !plan.areQueuesWithinLimits()
                || plan.carriage.objectionTo(benchmark) != null
                || plan.carriage.objectionTo(benchmark, plan.maxBytes) != null) {
            throw Message.notUnderstood();
        }
        return plan;
    }
}
