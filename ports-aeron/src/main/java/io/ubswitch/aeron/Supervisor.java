package io.ubswitch.aeron;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.aeron.driver.MediaDriver;
import io.aeron.exceptions.AeronException;
import io.aeron.exceptions.TimeoutException;
import io.ubswitch.ports.AeronSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.agrona.concurrent.AgentTerminationException;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that does all that is slow for the carriers of one directory. It runs the client's
 * conductor, and the embedded driver if no other process does. When the driver goes, it becomes or
 * finds the next one and attaches the carriers again.
 */
final class Supervisor {
    private static final long CHECK_INTERVAL_NS = MILLISECONDS.toNanos(50);
    private static final long SHORTEST_NAP_NS = MICROSECONDS.toNanos(20);

    /** A UDP datagram waits for the driver; IPC does only after half a term. */
    private static final long UDP_DRIVER_NAP_NS = MILLISECONDS.toNanos(1);

    private static final long LONGEST_NAP_NS = MILLISECONDS.toNanos(8);

    /** Time for the driver to send a link's goodbye, and for the peer to read it. */
    private static final long GOODBYE_NS = MILLISECONDS.toNanos(20);

    private final DriverDirectory directory;
    private final Claims claims;
    private final ReentrantLock lock = new ReentrantLock(true);
    private final List<LinkEnd> ends = new ArrayList<>();
    private final Thread thread =
            Thread.ofPlatform().name("ubswitch-aeron").daemon().unstarted(this::run);
    private final Thread exitHook = new Thread(this::leaveAtExit, "ubswitch-aeron-exit");

    private @Nullable MediaDriver driver;
    private @Nullable Client client;
    private boolean ownsDriver;
    private boolean hasLeft;
    private long nextCheckNs = System.nanoTime();
    private volatile long longestNapNs = LONGEST_NAP_NS;
    private volatile boolean isClosed;

    private Supervisor(DriverDirectory directory, Claims claims) {
        this.directory = directory;
        this.claims = claims;
    }

    static Supervisor start(DriverDirectory directory) throws IOException {
        var supervisor = new Supervisor(directory, Claims.join(directory));
        Runtime.getRuntime().addShutdownHook(supervisor.exitHook);
        supervisor.thread.start();
        return supervisor;
    }

    LinkEnd add(AeronSettings settings, Consumer<String> warnings, Consumer<LinkEnd> onClose)
            throws IOException {
        lock.lock();
        try {
            var end =
                    new LinkEnd(
                            settings, claims, warnings, () -> LockSupport.unpark(thread), onClose);
            ends.add(end);
            nextCheckNs = System.nanoTime();
            return end;
        } finally {
            lock.unlock();
        }
    }

    void remove(LinkEnd end) {
        lock.lock();
        try {
            ends.remove(end);
            end.close(client == null || client.aeron().isClosed() ? null : client.aeron());
        } catch (AeronException _) {
            // The driver has gone, and the streams with it.
        } finally {
            lock.unlock();
        }
    }

    /** For those who add and remove, who do so one at a time. */
    boolean isUnused() {
        return ends.isEmpty();
    }

    void close() {
        // File channels and Aeron's own waits give up on a thread that is interrupted.
        boolean wasInterrupted = Thread.interrupted();
        long endNs = System.nanoTime() + GOODBYE_NS;
        while (System.nanoTime() - endNs < 0) {
            LockSupport.parkNanos(endNs - System.nanoTime());
        }
        lock.lock();
        try {
            isClosed = true;
            disconnect();
            if (driver != null) {
                // After leaving, the directory may be a successor's.
                driver.context().dirDeleteOnShutdown(!hasLeft);
                driver.close();
            }
        } finally {
            leave();
            CloseHelper.quietClose(claims);
            lock.unlock();
        }
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException _) {
            // The JVM is ending already.
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        long napNs = SHORTEST_NAP_NS;
        while (!isClosed) {
            if (runOnce() > 0) {
                napNs = SHORTEST_NAP_NS;
            } else {
                LockSupport.parkNanos(napNs);
                napNs = Math.min(2 * napNs, longestNapNs);
            }
        }
    }

    private int runOnce() {
        lock.lock();
        try {
            if (isClosed) {
                return 0;
            }
            int work = driver == null ? 0 : driver.sharedAgentInvoker().invoke();
            work += client == null ? 0 : client.doWork();
            long nowNs = System.nanoTime();
            if (nowNs - nextCheckNs >= 0 && !hasLeft && !ends.isEmpty()) {
                nextCheckNs = nowNs + CHECK_INTERVAL_NS;
                check(nowNs);
            }
            return work;
        } finally {
            lock.unlock();
        }
    }

    private void check(long nowNs) {
        try {
            if (!directory.isExternal()) {
                keepDriver();
            }
            keepClient(nowNs);
        } catch (Exception failure) { // Aeron throws checked exceptions without declaring them.
            String text =
                    failure.getClass() == IOException.class
                            ? "" + failure.getMessage()
                            : "Aeron failed: " + failure;
            ends.forEach(end -> end.onTrouble(text, nowNs));
        }
    }

    private void keepDriver() throws IOException {
        ownsDriver = ownsDriver || claims.claimDriver();
        if (ownsDriver && driver == null) {
            disconnect(); // Frees the dead driver's memory.
            driver = EmbeddedDriver.launch(directory, this::onDriverError);
            driver.sharedAgentInvoker().invoke();
        }
        boolean carriesUdp = ownsDriver && !ends.stream().allMatch(LinkEnd::isIpc);
        longestNapNs = carriesUdp ? UDP_DRIVER_NAP_NS : LONGEST_NAP_NS;
    }

    private void keepClient(long nowNs) throws IOException {
        if (client != null && !client.isConnectedTo(directory.generation())) {
            disconnect();
        }
        if (client == null) {
            client =
                    Client.connect(
                            directory,
                            claims,
                            this::onClientError,
                            () -> ends.forEach(LinkEnd::detach));
        }
        if (client != null) {
            client.dismissDeadClients();
            for (LinkEnd end : ends) {
                end.attach(client.aeron(), nowNs);
            }
        } else if (directory.isExternal()) {
            throw new IOException(
                    "no Aeron media driver runs in "
                            + directory.path()
                            + "; start it, or use an embedded one");
        }
    }

    private void disconnect() {
        Client old = client;
        client = null;
        if (old != null) {
            old.close();
        }
    }

    /** A driver that ends is replaced, which is worth a warning only if that takes long. */
    private void onClientError(Throwable error) {
        String message = String.valueOf(error.getMessage());
        if (error instanceof AgentTerminationException || message.endsWith("has been shutdown")) {
            return;
        }
        String text =
                error instanceof TimeoutException
                        ? "this process or the Aeron driver's was stopped for too long; connecting"
                                + " again"
                        : "Aeron: " + message;
        ends.forEach(end -> end.warn(text));
    }

    /** What goes wrong with IPC comes back as a refusal, to the one end that it concerns. */
    private void onDriverError(Throwable error) {
        ends.stream()
                .filter(end -> !end.isIpc())
                .forEach(end -> end.warn("Aeron driver: " + error.getMessage()));
    }

    /** Links that are still open go on, if need be in memory that has no name any more. */
    private void leaveAtExit() {
        lock.lock();
        try {
            leave();
        } finally {
            lock.unlock();
        }
    }

    private void leave() {
        try {
            if (!hasLeft) {
                hasLeft = true;
                claims.leave();
            }
        } catch (IOException _) {
            // The next user of the directory clears what is left.
        }
    }
}
