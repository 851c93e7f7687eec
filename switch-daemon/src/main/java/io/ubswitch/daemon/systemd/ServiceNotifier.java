package io.ubswitch.daemon.systemd;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.commit.DaemonListener;
import io.ubswitch.daemon.journal.Commit;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the service manager how the daemon is. Messages leave in order on a thread of their own, so
 * a manager that is slow to read them holds nothing up.
 */
public final class ServiceNotifier implements DaemonListener, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(ServiceNotifier.class);

    /** Past this many unsent messages, the oldest goes. */
    private static final int MAX_WAITING = 1024;

    private static final String STUCK = "a forwarding thread is making no progress";

    private final String socketName;
    private final Optional<Thread> watchdog;
    private final ExecutorService sender =
            new ThreadPoolExecutor(
                    1,
                    1,
                    0,
                    SECONDS,
                    new ArrayBlockingQueue<>(MAX_WAITING),
                    Thread.ofPlatform().name("notify").daemon().factory(),
                    new ThreadPoolExecutor.DiscardOldestPolicy());

    private String status;
    private boolean isStuck;
    private boolean isStopping;

    /** Only the sender's thread uses this. */
    private boolean hasWarned;

    private ServiceNotifier(
            String socketName,
            Optional<Duration> timeout,
            SwitchConfig config,
            Predicate<Duration> answersWithin) {
        this.socketName = socketName;
        status = describe(config);
        watchdog =
                timeout.map(limit -> new Watchdog(limit, answersWithin, this::onChecked))
                        .map(Thread.ofPlatform().name("watchdog").daemon()::unstarted);
    }

    /**
     * Empty unless a service manager asks to be told.
     *
     * @param answersWithin whether every forwarding thread makes progress in the given time
     */
    public static Optional<ServiceNotifier> of(
            Map<String, String> environment,
            SwitchConfig config,
            Predicate<Duration> answersWithin) {
        String name = environment.getOrDefault("NOTIFY_SOCKET", "");
        return name.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new ServiceNotifier(
                                name, Watchdog.timeout(environment), config, answersWithin));
    }

    @Override
    public synchronized void ready() {
        post("READY=1\n" + statusLine());
        watchdog.ifPresent(Thread::start);
    }

    /** On Linux, {@link System#nanoTime} is the CLOCK_MONOTONIC that the protocol asks for. */
    @Override
    public synchronized void reloading() {
        post("RELOADING=1\nMONOTONIC_USEC=" + NANOSECONDS.toMicros(System.nanoTime()));
    }

    @Override
    public synchronized void reloaded() {
        post("READY=1\n" + statusLine());
    }

    @Override
    public synchronized void committed(Commit commit, SwitchConfig settings) {
        String before = status;
        status = describe(settings);
        if (!status.equals(before)) {
            post(statusLine());
        }
    }

    @Override
    public synchronized void stopping() {
        post("STOPPING=1\nSTATUS=delivering what is queued");
        isStopping = true;
        watchdog.ifPresent(Thread::interrupt);
    }

    /** Gives the last messages a moment to leave. */
    @Override
    public void close() {
        sender.shutdown();
        try {
            sender.awaitTermination(1, SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void onChecked(boolean makesProgress) {
        boolean hasChanged = isStuck == makesProgress;
        isStuck = !makesProgress;
        if (hasChanged && !isStopping) {
            LOG.warn(isStuck ? STUCK + "; the watchdog is not fed" : "forwarding goes on again");
            post(statusLine());
        }
        if (makesProgress) {
            post("WATCHDOG=1");
        }
    }

    private String statusLine() {
        return "STATUS=" + (isStuck ? STUCK : status);
    }

    private static String describe(SwitchConfig config) {
        int ports = config.ports().size();
        return "switch " + config.name() + " has " + ports + (ports == 1 ? " port" : " ports");
    }

    private void post(String message) {
        if (!isStopping) {
            sender.execute(() -> send(message));
        }
    }

    private void send(String message) {
        try {
            NotifySocket.named(socketName).send(message);
            hasWarned = false;
        } catch (IOException e) {
            if (!hasWarned) {
                LOG.warn("cannot write to NOTIFY_SOCKET {}: {}", socketName, e.getMessage());
            }
            hasWarned = true;
        }
    }
}
