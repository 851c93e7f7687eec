package io.ubswitch.perf.forward;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.ubswitch.config.Values;
import io.ubswitch.perf.cli.Figure;
import io.ubswitch.ports.Idler;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** A source and a sink on one thread, which lets one clock time each frame's whole way. */
final class Generator implements AutoCloseable {
    private static final long LINK_UP_NS = SECONDS.toNanos(5);

    /** After this silence the frames in flight are taken for lost, and the window opens again. */
    private static final long STALL_NS = MILLISECONDS.toNanos(200);

    /** After this silence the switch is taken for dead. */
    private static final long DEAD_NS = SECONDS.toNanos(5);

    /** The silence that ends a run whose last frames are missing. */
    private static final long DRAIN_NS = SECONDS.toNanos(1);

    /** A sleep ends this much before a paced frame is due, since the kernel wakes a thread late. */
    private static final long WAKE_MARGIN_NS = 200_000;

    private static final int SOURCE = 0;
    private static final int SINK = 1;

    private final Wiring wiring;
    private final Load load;
    private final TestFrames frames;
    private final double intervalNs;
    private final long originNs = System.nanoTime();
    private final Tally tally = new Tally(ThreadLocalRandom.current().nextLong());
    private final ReceiveBatch batch = new ReceiveBatch();
    private final Idler idler = new Idler();
    private final Poller poller = new Poller();
    private final Attachment[] ends = new Attachment[2];
    private final Receiver[] receivers = new Receiver[2];

    private long nowNs;
    private long timeoutNs;
    private long startNs;
    private long endNs;

    /** When a frame last arrived, or none was missing. */
    private long heardNs;

    Generator(Wiring wiring, Load load) throws IOException {
        this.wiring = wiring;
        this.load = load;
        frames = new TestFrames(load, wiring.dcna());
        intervalNs = isPaced() ? 1e9 / load.framesPerSecond() : 0;
        receivers[SOURCE] = new Receiver(new Tally(0), load.frameBytes(), this::clockNs);
        receivers[SINK] = new Receiver(tally, load.frameBytes(), this::clockNs);
        try {
            ends[SOURCE] =
                    Attachment.open(
                            wiring.type(), wiring.source(), wiring.ingress(), receivers[SOURCE]);
            ends[SINK] =
                    Attachment.open(wiring.type(), wiring.sink(), wiring.egress(), receivers[SINK]);
            ends[SOURCE].socket().watchWith(poller, SOURCE);
            ends[SINK].socket().watchWith(poller, SINK);
        } catch (IOException failure) {
            close();
            throw failure;
        }
    }

    void awaitLinks() throws IOException {
        long deadlineNs = clockNs() + LINK_UP_NS;
        for (Attachment end : ends) {
            while (!end.link().isUp()) {
                if (nowNs > deadlineNs) {
                    throw new IOException(
                            ("no udp port answers at %s; check that the switch runs, and that"
                                            + " port's type and peer")
                                    .formatted(end.switchAddress()));
                }
                cycle(false);
            }
        }
    }

    /** Sends for this long, waits for the frames still on their way, and says what happened. */
    List<Figure> run(long durationNs) throws IOException {
        long earlierDrops = ends[SINK].socket().kernelDrops();
        begin(durationNs);
        while (nowNs < endNs || tally.sent() == 0) {
            cycle(true);
            if (nowNs - heardNs > DEAD_NS) {
                throw silence();
            }
        }
        while (tally.received() < tally.sent()
                && nowNs - heardNs < (tally.received() == 0 ? DEAD_NS : DRAIN_NS)) {
            cycle(false);
        }
        if (tally.received() == 0) {
            throw silence();
        }
        long sinkDrops = ends[SINK].socket().kernelDrops() - earlierDrops;
        return tally.figures(load.frameBytes(), durationNs, sinkDrops);
    }

    @Override
    public void close() {
        for (Attachment end : ends) {
            if (end != null) {
                end.close();
            }
        }
        poller.close();
    }

    private void begin(long durationNs) {
        nowNs = clockNs();
        startNs = nowNs;
        endNs = nowNs + durationNs;
        heardNs = nowNs;
        timeoutNs = 0;
        tally.restart(nowNs);
    }

    private void cycle(boolean isSending) throws IOException {
        long receivedBefore = tally.received();
        int workCount = 0;
        int readyCount = poller.poll(timeoutNs);
        for (int ready = 0; ready < readyCount; ready++) {
            int end = poller.token(ready);
            workCount += receivers[end].receive(ends[end], batch);
        }
        long beforeNs = nowNs;
        nowNs = clockNs();
        if (tally.received() > receivedBefore || tally.received() == tally.sent()) {
            heardNs = nowNs;
        } else if ((nowNs - heardNs) / STALL_NS > (beforeNs - heardNs) / STALL_NS) {
            tally.writeOff();
        }
        long deadlineNs = nowNs + STALL_NS;
        if (isSending) {
            workCount += sendBurst();
            if (isPaced() && tally.inFlight() < load.window()) {
                deadlineNs = Math.min(deadlineNs, dueNs() - WAKE_MARGIN_NS);
            }
        }
        for (int end = SOURCE; end <= SINK; end++) {
            ends[end].link().flush(nowNs);
            receivers[end].checkStillUp(ends[end]);
            deadlineNs = Math.min(deadlineNs, ends[end].link().nextDeadlineNs());
        }
        timeoutNs = idler.timeoutNs(workCount, nowNs, deadlineNs);
    }

    /** A paced frame is timed from when it was due, so a stall shows in every frame it delays. */
    private int sendBurst() {
        var link = ends[SOURCE].link();
        int most = (int) Math.min(TestFrames.BURST, load.window() - tally.inFlight());
        int place = 0;
        while (place < most && link.canSend(TestFrames.LANE, load.frameBytes())) {
            long timeNs = isPaced() ? dueNs() : nowNs;
            if (timeNs > nowNs || (timeNs >= endNs && tally.sent() > 0)) {
                break;
            }
            frames.send(link, place++, tally.nextSerial(), timeNs);
        }
        return place;
    }

    private boolean isPaced() {
        return load.framesPerSecond() != Load.UNPACED;
    }

    private long dueNs() {
        return startNs + (long) (tally.sent() * intervalNs);
    }

    private long clockNs() {
        return System.nanoTime() - originNs;
    }

    private IOException silence() {
        return new IOException(
                ("no frame came from %s for %d s; check that the switch runs, that both ports are"
                                + " of type %s, and that it routes %s to that port")
                        .formatted(
                                wiring.egress(),
                                NANOSECONDS.toSeconds(DEAD_NS),
                                wiring.type().label(),
                                Values.formatCna(wiring.dcna())));
    }
}
