package io.ubswitch.perf.transfer;

import io.ubswitch.perf.cli.Figure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Measures a call that the client repeats: each one for latency, or all of them for bandwidth. */
final class Repeater implements Meter {
    /** A part of the test. */
    interface Action {
        void run() throws IOException, InterruptedException;
    }

    static final Action NOTHING = () -> {};

    /** Reading the clock costs as much as a small put, so it is read once in so many bytes. */
    private static final long BYTES_PER_READING = 1024;

    private final Session session;
    private final Benchmark benchmark;
    private final Round round;
    private final Action request;
    private final Action ending;
    private final Action service;
    private final Latencies latencies;
    private long count;
    private long elapsedNs;

    /**
     * Makes one side's meter.
     *
     * @param request makes one; in a latency test it returns with the answer
     * @param ending returns once all requests have been carried out
     * @param service the server's part, which is repeated until the round ends
     */
    Repeater(
            Session session,
            Benchmark benchmark,
            Round round,
            Action request,
            Action ending,
            Action service) {
        this.session = session;
        this.benchmark = benchmark;
        this.round = round;
        this.request = request;
        this.ending = ending;
        this.service = service;
        latencies = new Latencies(benchmark);
    }

    @Override
    public void lead() throws IOException {
        long batch = benchmark.isLatency() ? 1 : Math.ceilDiv(BYTES_PER_READING, round.bytes());
        long startNs = System.nanoTime();
        try {
            do {
                for (long end = Math.min(count + batch, round.iterations()); count < end; count++) {
                    request.run();
                }
                long beforeNs = elapsedNs;
                elapsedNs = System.nanoTime() - startNs;
                latencies.record(elapsedNs - beforeNs);
            } while (count < round.iterations() && elapsedNs < round.durationNs());
            ending.run();
        } catch (InterruptedException _) {
            throw Session.interrupted();
        }
        elapsedNs = System.nanoTime() - startNs;
    }

    @Override
    public void follow() throws IOException {
        try {
            while (!session.hasMessage()) {
                service.run();
            }
        } catch (InterruptedException _) {
            throw Session.interrupted();
        }
    }

    @Override
    public Throughput throughput() {
        return new Throughput(count, elapsedNs, 0);
    }

    @Override
    public List<Figure> figures(Throughput server) {
        if (benchmark.isLatency()) {
            return latencies.figures(round.bytes(), elapsedNs);
        }
        List<Figure> figures = new ArrayList<>(List.of(Figure.count("iterations", count)));
        figures.addAll(throughput().means(round.bytes()));
        return figures;
    }
}
