package io.ubswitch.daemon.recorder;

import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.journal.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the flight recorder from a thread of its own, which sleeps until there is an event. No
 * failure of it reaches the daemon: it pauses, holds events in memory, and tries again.
 */
public final class Recorder implements Closeable {
    static final int MAX_WAITING = 2048;

    private static final Logger LOG = LoggerFactory.getLogger(Recorder.class);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration STOP_TIME = Duration.ofSeconds(3);

    /** How long to wait before another try, and for the last events to be written. */
    record Patience(Duration retry, Duration stop) {}

    private final RecorderFiles files;
    private final BooleanSupplier isShortOfSpace;
    private final Duration retry;
    private final Duration stopTime;
    private final Thread thread =
            Thread.ofPlatform().name("recorder").daemon().unstarted(this::run);
    private final Deque<Event> waiting = new ArrayDeque<>();
    private long lost;
    private boolean isClosed;

    // These belong to the thread.
    private @Nullable Part part;
    private long lastNumber;
    private boolean isPartEmpty;
    private @Nullable String pauseCause;

    public Recorder(RecorderFiles files) {
        this(files, files::isShortOfSpace, new Patience(RETRY, STOP_TIME));
    }

    Recorder(RecorderFiles files, BooleanSupplier isShortOfSpace, Patience patience) {
        this.files = files;
        this.isShortOfSpace = isShortOfSpace;
        this.retry = patience.retry;
        stopTime = patience.stop;
    }

    /** Nothing is stored until now. */
    public void start() {
        thread.start();
    }

    /** Never waits for the disk. Drops may take only half of the room, to spare rarer events. */
    public synchronized void record(Event event) {
        boolean isDrop = event.kind().equals(Event.Kind.DROP.label());
        if (waiting.size() < (isDrop ? MAX_WAITING / 2 : MAX_WAITING)) {
            waiting.add(event);
            notifyAll();
        } else {
            lost++;
        }
    }

    /** Writes what is waiting, unless the disk is full or hangs. */
    @Override
    public void close() {
        synchronized (this) {
            isClosed = true;
            notifyAll();
        }
        try {
            thread.join(stopTime.toMillis());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            for (Event event = awaitEvent(); event != null; event = awaitEvent()) {
                if (write(event)) {
                    onWritten();
                } else if (!awaitRetry()) {
                    break;
                }
            }
        } catch (InterruptedException _) {
            LOG.debug("the flight recorder was interrupted");
        } finally {
            closePart();
        }
    }

    private synchronized @Nullable Event awaitEvent() throws InterruptedException {
        while (waiting.isEmpty() && !isClosed) {
            wait();
        }
        return waiting.peek();
    }

    private synchronized boolean awaitRetry() throws InterruptedException {
        long endNs = System.nanoTime() + retry.toNanos();
        for (long leftNs = retry.toNanos(); leftNs > 0 && !isClosed; ) {
            wait(Duration.ofNanos(leftNs).toMillis() + 1);
            leftNs = endNs - System.nanoTime();
        }
        return !isClosed;
    }

    private synchronized void onWritten() {
        waiting.remove();
        if (waiting.isEmpty() && (pauseCause != null || lost > 0)) {
            String message =
                    pauseCause == null
                            ? "events came faster than they could be written; %d were lost"
                                    .formatted(lost)
                            : "recording resumed after a pause (%s); %d events were lost"
                                    .formatted(pauseCause, lost);
            LOG.info("flight recorder: {}", message);
            waiting.add(Event.now(Event.Kind.RECORDER, message, "lost", lost));
            pauseCause = null;
            lost = 0;
        }
    }

    private boolean write(Event event) {
        if (isShortOfSpace.getAsBoolean()) {
            return pause(
                    "the disk has under %d MiB free".formatted(RecorderFiles.RESERVE_BYTES >> 20));
        }
        try {
            Part current = part;
            if (current == null || !current.takesMore()) {
                current = beginPart();
            }
            current.append(Records.encode(event));
            isPartEmpty = false;
            return true;
        } catch (IOException e) {
            return pause(FileErrors.reason(e));
        } catch (RuntimeException | InternalError | AssertionError | LinkageError e) {
            // Chronicle reports trouble in all of these ways, and the JVM a SIGBUS in the second.
            closePart();
            return pause("its queue failed: " + e);
        }
    }

    /**
     * A part that never took an event is removed, or failing again and again would push out all.
     */
    private Part beginPart() throws IOException {
        closePart();
        if (isPartEmpty) {
            Disk.deleteTree(files.part(lastNumber));
        }
        lastNumber = Part.numberAfter(files, lastNumber);
        isPartEmpty = true;
        Part begun = Part.begin(files, lastNumber);
        part = begun;
        return begun;
    }

    private boolean pause(String cause) {
        if (pauseCause == null) {
            pauseCause = cause;
            LOG.warn(
                    "the flight recorder in {} is paused: {}; it resumes by itself",
                    files.directory(),
                    cause);
        }
        return false;
    }

    private void closePart() {
        Part closing = part;
        part = null;
        try {
            if (closing != null) {
                closing.close();
            }
        } catch (RuntimeException | InternalError e) {
            LOG.debug("cannot close a part of the flight recorder", e);
        }
    }
}
