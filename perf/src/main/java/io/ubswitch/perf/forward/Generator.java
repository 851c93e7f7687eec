package io.ubswitch.perf.forward;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.ubswitch.config.Values;
import io.ubswitch.ports.Idler;
import io.ubswitch.ports.PinnedThread;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A source and a sink on the caller's thread, which lets one clock time each frame's whole way.
 * Nothing keeps its links alive between runs, so it may not rest for as long as their timeout.
 */
public final class Generator implements AutoCloseable {
    private static final long LINK_UP_NS = SECONDS.toNanos(5);

    /** After this silence the frames in flight are taken for lost, and the window opens again. */
    private static final long STALL_NS = MILLISECONDS.toNanos(200);

    /** After this silence the switch is taken for dead. */
    private static final long DEAD_NS = SECONDS.toNanos(5);

    /** The silence that ends a run whose last frames are missing. */
    private static final long DRAIN_NS = SECONDS.toNanos(1);

    /** How long after a run's end its late frames may still leave. */
    private static final long GRACE_NS = SECONDS.toNanos(1);

    /** A sleep ends this much before a paced frame is due, since the kernel wakes a thread late. */
    private static final long WAKE_MARGIN_NS = 200_000;

    private final Wiring wiring;
    private final OptionalInt cpu;
    private final boolean hasLinks;
    private final long originNs = System.nanoTime();
    private final ReceiveBatch batch = new ReceiveBatch();
    private final Idler idler = new Idler();
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Poller poller = new Poller();
    private final Attachment source;
    private final Attachment sink;

    private Load framesLoad = Load.of(FrameSizes.of(FrameSizes.MIN_BYTES));
    private TestFrames frames;
    private Tally tally = new Tally(ThreadLocalRandom.current().nextLong());
    private long nowNs;

    /** When a frame last arrived, or none was missing. */
    private long heardNs;

    private long lastArrivalNs;

    private Generator(Wiring wiring, OptionalInt cpu) throws IOException {
        this.wiring = wiring;
        this.cpu = cpu;
        hasLinks = wiring.type().hasLink();
        frames = new TestFrames(framesLoad, wiring.dcna());
        closers.push(poller::close);
        try {
            source = new Attachment(wiring, wiring.source(), this::clockNs);
            closers.push(source::close);
            sink = new Attachment(wiring, wiring.sink(), this::clockNs);
            closers.push(sink::close);
            // A watched socket costs its sender a little, and a pinned generator never sleeps.
            if (cpu.isEmpty()) {
                sink.socket().watchWith(poller, 0);
                if (hasLinks) {
                    source.socket().watchWith(poller, 1);
                }
            }
            awaitLinks();
        } catch (IOException failure) {
            close();
            throw failure;
        }
    }

    /**
     * Opens the sockets, and waits until the links are up.
     *
     * @param cpu where the calling thread stays, and never sleeps, during each run
     */
    public static Generator open(Wiring wiring, OptionalInt cpu) throws IOException {
        return new Generator(wiring, cpu);
    }

    /** Sends for this long, waits for the frames still on their way, and says what happened. */
    public Result run(Load load, long durationNs) throws IOException {
        return run(load, durationNs, GRACE_NS);
    }

    Result run(Load load, long durationNs, long graceNs) throws IOException {
        checkLanes(load.lanes());
        if (!load.hasFramesOf(framesLoad)) {
            frames = new TestFrames(load, wiring.dcna());
            framesLoad = load;
        }
        tally = new Tally(tally.nextSerial());
        sink.countIn(tally);
        try (var _ = PinnedThread.on(cpu)) {
            return measure(load, durationNs, graceNs);
        }
    }

    Wiring wiring() {
        return wiring;
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    private void awaitLinks() throws IOException {
        long deadlineNs = clockNs() + LINK_UP_NS;
        for (Attachment end : List.of(source, sink)) {
            while (!end.link().isUp()) {
                if (nowNs > deadlineNs) {
                    throw new IOException(
                            ("no udp port answers at %s; check that the switch runs, and that"
                                            + " port's type and peer")
                                    .formatted(end.peer()));
                }
                flushAndRest(receive(), deadlineNs);
            }
        }
    }

    private void checkLanes(int lanes) throws IOException {
        int agreed = source.link().laneCount();
        if (lanes > agreed) {
            throw new IOException(
                    "the port at %s has %d lanes; use --lanes %d or fewer"
                            .formatted(source.peer(), agreed, agreed));
        }
    }

    private Result measure(Load load, long durationNs, long graceNs) throws IOException {
        long earlierSinkDrops = sink.socket().kernelDrops();
        long earlierSourceDrops = source.socket().failedDatagrams();
        int batchFrames = Sender.batchFrames(load, hasLinks);
        long startNs = clockNs();
        nowNs = startNs;
        heardNs = startNs;
        var sender = new Sender(load, batchFrames, frames, tally, startNs, durationNs, graceNs);
        long heldBackNs = 0;
        boolean wasWaiting = false;
        while (!sender.isDone(nowNs)) {
            long beforeNs = nowNs;
            long restedNs = wasWaiting ? clockNs() : beforeNs;
            int workCount = receive();
            // Taking in what ends a wait is work; finding nothing is still waiting.
            heldBackNs += (wasWaiting && workCount == 0 ? nowNs : restedNs) - beforeNs;
            workCount += sender.send(source.link(), nowNs);
            wasWaiting = workCount == 0 && sender.isHeldBack();
            flushAndRest(workCount, sender.nextDueNs() - WAKE_MARGIN_NS);
            if (nowNs - heardNs > DEAD_NS) {
                throw silence();
            }
        }
        sender.timeUnsent(nowNs);
        drain();
        return new Result(
                tally.sent(),
                sender.unsent(),
                tally.received(),
                tally.receivedBytes(),
                source.socket().failedDatagrams() - earlierSourceDrops,
                sink.socket().kernelDrops() - earlierSinkDrops,
                Math.max(durationNs, lastArrivalNs - startNs),
                heldBackNs,
                sender.longestLagNs(),
                tally.latenciesNs());
    }

    private void drain() throws IOException {
        while (tally.received() < tally.sent()
                && nowNs - heardNs < (tally.received() == 0 ? DEAD_NS : DRAIN_NS)) {
            flushAndRest(receive(), Long.MAX_VALUE);
        }
        if (tally.received() == 0) {
            throw silence();
        }
    }

    /** Reads the sockets without asking which is ready, and then the clock. */
    private int receive() {
        long receivedBefore = tally.received();
        int workCount = sink.receive(batch) + (hasLinks ? source.receive(batch) : 0);
        long beforeNs = nowNs;
        nowNs = clockNs();
        if (tally.received() > receivedBefore) {
            lastArrivalNs = nowNs;
            heardNs = nowNs;
        } else if (tally.received() == tally.sent()) {
            heardNs = nowNs;
        } else if ((nowNs - heardNs) / STALL_NS > (beforeNs - heardNs) / STALL_NS) {
            tally.writeOff();
        }
        return workCount;
    }

    private void flushAndRest(int workCount, long untilNs) throws IOException {
        long linksDueNs = Math.min(source.flush(nowNs), sink.flush(nowNs));
        if (cpu.isEmpty()) {
            long deadlineNs = Math.min(Math.min(linksDueNs, untilNs), nowNs + STALL_NS);
            long timeoutNs = idler.timeoutNs(workCount, nowNs, deadlineNs);
            if (timeoutNs > 0) {
                poller.poll(timeoutNs);
            }
        }
    }

    private long clockNs() {
        return System.nanoTime() - originNs;
    }

    private IOException silence() {
        return new IOException(
                ("no frame came %s %s for %d s; check that the switch runs, that both ports are"
                                + " of type %s, and that it routes %s to that port")
                        .formatted(
                                wiring.sink().peer() == null ? "to" : "from",
                                sink.peer(),
                                NANOSECONDS.toSeconds(DEAD_NS),
                                wiring.type().label(),
                                Values.formatCna(wiring.dcna())));
    }
}
