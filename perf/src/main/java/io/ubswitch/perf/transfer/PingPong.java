package io.ubswitch.perf.transfer;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.perf.cli.Figure;
import java.io.IOException;
import java.util.List;

/**
 * Measures latency: one request at a time, timed from before its post until its answer is seen. A
 * Read's answer is its completion; a Write or a Send is answered by another from the server.
 */
final class PingPong implements Meter {
    /** A Write tells its target nothing, so its last byte counts the messages and is watched. */
    static final int FLAG_BYTES = 1;

    private final Session session;
    private final Workbench bench;
    private final Benchmark benchmark;
    private final Round round;
    private final long flagOffset;
    private final Latencies latencies;
    private long elapsedNs;

    PingPong(Session session, Workbench bench, Benchmark benchmark, Round round) {
        this.session = session;
        this.bench = bench;
        this.benchmark = benchmark;
        this.round = round;
        latencies = new Latencies(benchmark);
        flagOffset = round.bytes() - FLAG_BYTES;
        bench.sinkMemory().set(JAVA_BYTE, flagOffset, (byte) 0);
    }

    @Override
    public void lead() throws IOException {
        long startNs = System.nanoTime();
        do {
            elapsedNs = timeOne() - startNs;
        } while (bench.posted() < round.iterations() && elapsedNs < round.durationNs());
        awaitCompletions();
    }

    @Override
    public void follow() throws IOException {
        while (benchmark.isPingPong() && !session.hasMessage()) {
            answerOne();
        }
        awaitCompletions();
    }

    @Override
    public Throughput throughput() {
        return latencies.throughput(elapsedNs);
    }

    @Override
    public List<Figure> figures(Throughput server) {
        return latencies.figures(round.bytes(), elapsedNs);
    }

    /** Returns when the answer was seen. */
    private long timeOne() throws IOException {
        long beforeNs = System.nanoTime();
        post();
        while (!hasArrived(bench.posted())) {
            session.step();
        }
        long afterNs = System.nanoTime();
        latencies.record(afterNs - beforeNs);
        return afterNs;
    }

    private void answerOne() throws IOException {
        if (hasArrived(bench.posted() + 1)) {
            post();
        } else {
            session.step();
        }
    }

    /** The source may change only when the request before has completed. */
    private void post() throws IOException {
        awaitCompletions();
        if (benchmark == Benchmark.WRITE_LAT) {
            bench.sourceMemory().set(JAVA_BYTE, flagOffset, (byte) (bench.posted() + 1));
        }
        bench.post(true);
    }

    /** Messages are numbered from 1. */
    private boolean hasArrived(long number) {
        return switch (benchmark) {
            case WRITE_LAT -> bench.sinkMemory().get(JAVA_BYTE, flagOffset) == (byte) number;
            case SEND_LAT -> bench.received() >= number;
            default -> bench.completed() >= number;
        };
    }

    private void awaitCompletions() throws IOException {
        while (bench.completed() < bench.posted()) {
            session.step();
        }
    }
}
