package io.ubswitch.perf.transfer;

import java.io.IOException;

/**
 * The server's account of a round.
 *
 * @param compilingMs what its JVM has spent compiling since it started
 */
record Outcome(Throughput throughput, long requests, long errors, long compilingMs) {

    long[] toWords() {
        return new long[] {
            throughput.messages(),
            throughput.elapsedNs(),
            throughput.peakBytesPerSecond(),
            requests,
            errors,
            compilingMs
        };
    }

    static Outcome read(Message message) throws IOException {
        return new Outcome(
                new Throughput(message.nextCount(), message.nextCount(), message.nextCount()),
                message.nextCount(),
                message.nextCount(),
                message.nextCount());
    }
}
