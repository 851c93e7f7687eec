package io.ubswitch.perf.transfer;

import io.ubswitch.perf.cli.Figure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Measures bandwidth: keeps the send queues full, from the first post to the last completion. */
final class Streamer implements Meter {
    private static final long PEAK_WINDOW_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Session session;
    private final Workbench bench;
    private final Plan plan;
    private final Round round;
    private final int depth;
    private final double intervalNs;

    private long limit;
    private boolean isEnding;
    private long startNs;
    private long elapsedNs;
    private long windowStartNs;
    private long completedBeforeWindow;
    private double peakMessagesPerNs;

    Streamer(Session session, Workbench bench, Plan plan, Round round) {
        this.session = session;
        this.bench = bench;
        this.plan = plan;
        this.round = round;
        depth = plan.depthFor(round.bytes());
        intervalNs =
                plan.bitsPerSecond() == Plan.UNLIMITED
                        ? 0
                        : 1e9 * Byte.SIZE * round.bytes() / plan.bitsPerSecond();
        limit = round.iterations();
    }

    @Override
    public void lead() throws IOException {
        startNs = System.nanoTime();
        while (bench.completed() < limit) {
            advance();
        }
    }

    @Override
    public void follow() throws IOException {
        if (plan.isBothWays()) {
            lead();
        }
    }

    /** Under a rate limit the last message has its whole interval, like the others. */
    @Override
    public Throughput throughput() {
        return new Throughput(
                bench.completed(),
                Math.max(elapsedNs, (long) (bench.completed() * intervalNs)),
                (long) (peakMessagesPerNs * round.bytes() * 1e9));
    }

    @Override
    public List<Figure> figures(Throughput server) {
        Throughput total = throughput().plus(server);
        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.count("iterations", total.messages()));
        figures.add(total.peak(round.bytes()));
        figures.addAll(total.means(round.bytes()));
        return figures;
    }

    private void advance() throws IOException {
        while (bench.posted() < limit && dueNs() <= elapsedNs && postList()) {
            if (plan.postList() != Plan.AUTOMATIC) {
                session.context().flush();
            }
        }
        long completedBefore = bench.completed();
        boolean awaitsPace = bench.posted() < limit && dueNs() > elapsedNs;
        session.step(awaitsPace ? dueNs() - elapsedNs : Long.MAX_VALUE);
        elapsedNs = System.nanoTime() - startNs;
        if (bench.completed() > completedBefore && elapsedNs - windowStartNs >= PEAK_WINDOW_NS) {
            closeWindow();
        }
        if (elapsedNs >= round.durationNs() && !isEnding) {
            isEnding = true;
            // Each Jetty's last request must yield a completion.
            limit =
                    Math.min(
                            limit,
                            bench.posted() + (plan.completionEvery() > 1 ? plan.jetties() : 0));
        }
    }

    private boolean postList() {
        int count = (int) Math.min(plan.listLength(), limit - bench.posted());
        if (!bench.hasRoom(count, depth)) {
            return false;
        }
        for (int request = 0; request < count; request++) {
            bench.post(wantsCompletion(bench.posted()));
        }
        return true;
    }

    private boolean wantsCompletion(long request) {
        return plan.completionEvery() == 1
                || (request / plan.jetties() + 1) % plan.completionEvery() == 0
                || request >= limit - plan.jetties();
    }

    private long dueNs() {
        return (long) (bench.posted() * intervalNs);
    }

    private void closeWindow() {
        double messages = (double) (bench.completed() - completedBeforeWindow);
        peakMessagesPerNs = Math.max(peakMessagesPerNs, messages / (elapsedNs - windowStartNs));
        completedBeforeWindow = bench.completed();
        windowStartNs = elapsedNs;
    }
}
