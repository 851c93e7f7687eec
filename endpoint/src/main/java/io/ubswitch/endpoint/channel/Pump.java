package io.ubswitch.endpoint.channel;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.internal.Checks;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares a node among threads. Any caller may give it a turn. One thread at a time, the watcher,
 * sleeps on the switchboard: the channel's own or, in a caller-driven context, the first that
 * waits.
 */
final class Pump {
    /** How long puts may gather before the channel's thread sends them. */
    private static final long LINGER_NS = 100_000;

    /** So long after the last put that thread stops looking, and the next put has to wake it. */
    private static final long VIGIL_NS = 5_000_000;

    /** Something to do under the lock. */
    interface Action<T> {
        T run() throws FabricException;
    }

    final Node node;
    final Receipts receipts = new Receipts();

    private final String title;
    private final Switchboard switchboard;
    private final boolean hasThread;
    private final long timeoutNs;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final BooleanSupplier mayPut;
    private long nextTickNs = System.nanoTime();
    private boolean isWatched;
    private volatile boolean isAsleep;
    private volatile @Nullable Exception failure;

    Pump(String title, Node node, Switchboard switchboard, boolean hasThread, long timeoutNs) {
        this.title = title;
        this.node = node;
        this.switchboard = switchboard;
        this.hasThread = hasThread;
        this.timeoutNs = timeoutNs;
        mayPut = () -> node.outbox.hasRoom() || node.outbox.isClosed();
        isWatched = hasThread;
    }

    void start(String threadName) {
        if (hasThread) {
            Thread.ofPlatform().name(threadName).daemon().start(this::runThread);
        }
    }

    void afterPut() {
        if (isAsleep) {
            isAsleep = false;
            switchboard.wake();
        }
    }

    /** Sends the batch that a put has filled, and waits until there is room for the next. */
    void makeRoom() throws FabricException, InterruptedException {
        await(mayPut, Checks.FOR_EVER_NS, !hasThread);
        if (node.outbox.isClosed()) {
            requireRunning();
            throw closed();
        }
    }

    /** Takes a turn, and returns whether there was anything to do. */
    boolean poll() throws FabricException {
        enter();
        try {
            boolean hasWorked = turn(true);
            requireRunning();
            return hasWorked;
        } finally {
            lock.unlock();
        }
    }

    /** Runs an action between turns, and then takes one. */
    <T> T call(Action<T> action) throws FabricException {
        enter();
        try {
            requireRunning();
            T result = action.run();
            turn(true);
            return result;
        } finally {
            lock.unlock();
        }
    }

    /** Whether all have received a batch. It takes a turn, in which it asks them. */
    boolean hasReceived(long mark) throws FabricException {
        enter();
        try {
            node.writer.await(mark);
            turn(true);
            requireRunning();
            return isReceived(mark);
        } finally {
            lock.unlock();
        }
    }

    /** During a round it is not yet known who has failed. The caller holds the lock. */
    boolean isReceived(long mark) {
        return node.rounds.isRunning() && node.writer.received() >= mark;
    }

    void unmap(Window window) {
        enter();
        try {
            node.pages.unmap(window);
            turn(true);
            announce(true);
        } finally {
            lock.unlock();
        }
    }

    /** Takes turns until a condition, which is tested between them, holds or the time is up. */
    boolean await(BooleanSupplier condition, long waitNs)
            throws FabricException, InterruptedException {
        return await(condition, waitNs, true);
    }

    /** Delivers this member's puts and says goodbye, as far as the others answer in time. */
    void close() {
        enter();
        lock.unlock();
        node.outbox.close();
        boolean wasInterrupted = Thread.interrupted();
        try {
            long mark = node.outbox.mark();
            if (!hasReceived(mark)) {
                await(() -> node.writer.received() >= mark, 2 * timeoutNs);
            }
            call(this::leave);
            await(switchboard::isIdle, timeoutNs);
        } catch (InterruptedException _) {
            wasInterrupted = true;
        } catch (FabricException | IllegalStateException _) {
            // It has stopped already, so there is nobody to tell.
        } finally {
            lock.lock();
            try {
                stop(closed());
            } finally {
                lock.unlock();
            }
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void requireRunning() throws FabricException {
        Exception cause = failure;
        if (cause instanceof FabricException fault) {
            throw new FabricException(
                    requireNonNull(fault.getMessage()), fault.syndrome(), fault.peerCna());
        }
        if (cause != null) {
            throw new IllegalStateException(cause.getMessage(), cause.getCause());
        }
    }

    private boolean leave() {
        receipts.complete(node.writer.received(), node.rounds.receipt().orElseThrow());
        node.leave();
        return true;
    }

    private boolean await(BooleanSupplier condition, long waitNs, boolean flushes)
            throws FabricException, InterruptedException {
        long endNs = System.nanoTime() + waitNs;
        enter();
        try {
            while (true) {
                turn(flushes);
                requireRunning();
                if (condition.getAsBoolean()) {
                    return true;
                }
                long nowNs = System.nanoTime();
                if (nowNs - endNs >= 0) {
                    return false;
                }
                if (isWatched) {
                    changed.awaitNanos(endNs - nowNs);
                } else {
                    watch(Math.min(endNs - nowNs, nextTickNs - nowNs));
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private void watch(long sleepNs) throws InterruptedException {
        isWatched = true;
        try {
            sleepUnlocked(sleepNs);
        } finally {
            isWatched = false;
            changed.signalAll(); // Another may have to take over.
        }
    }

    private void sleepUnlocked(long sleepNs) throws InterruptedException {
        IllegalStateException fault = null;
        lock.unlock();
        try {
            switchboard.sleep(sleepNs);
        } catch (IllegalStateException contextClosed) {
            fault = contextClosed;
        } finally {
            lock.lock();
        }
        if (fault != null) {
            stopOn(fault);
        }
    }

    private void runThread() {
        long seenPuts = 0;
        long lastPutNs = System.nanoTime() - VIGIL_NS;
        lock.lock();
        try {
            while (failure == null) {
                long puts = node.outbox.puts();
                turn(true);
                long nowNs = System.nanoTime();
                lastPutNs = puts == seenPuts ? lastPutNs : nowNs;
                seenPuts = puts;
                // A put either sees the flag, or is seen by the count that follows it.
                isAsleep = nowNs - lastPutNs >= VIGIL_NS;
                boolean mayRest = isAsleep && node.outbox.puts() == puts;
                sleepUnlocked(mayRest ? nextTickNs - nowNs : LINGER_NS);
                isAsleep = false;
            }
        } catch (InterruptedException interruption) {
            stopOn(interruption);
        } finally {
            lock.unlock();
        }
    }

    /** Puts go first, since looking for messages takes time. */
    private boolean turn(boolean flushes) {
        if (failure != null) {
            return false;
        }
        try {
            boolean hasWorked = advance(flushes);
            boolean hasNews = switchboard.deliverTo(node);
            long nowNs = System.nanoTime();
            if (nowNs - nextTickNs >= 0) {
                nextTickNs = nowNs + timeoutNs / Node.TICKS_PER_TIMEOUT;
                node.onTick();
                hasNews = true;
            }
            if (hasNews) {
                advance(flushes);
            }
            conclude();
            announce(hasWorked || hasNews);
            return hasWorked || hasNews;
        } catch (RuntimeException | Error fault) {
            stopOn(fault);
            return false;
        }
    }

    private boolean advance(boolean flushes) {
        boolean hasWorked = node.advance();
        if (flushes) {
            switchboard.flush();
        }
        return hasWorked;
    }

    private void conclude() {
        Ending ending = node.ending();
        if (ending != null) {
            stop(new FabricException(title + ": " + ending.text, ending.syndrome, 0));
        } else if (node.rounds.isRunning()) {
            receipts.complete(node.writer.received(), node.rounds.receipt().orElseThrow());
        }
    }

    private void announce(boolean hasChanged) {
        if (hasChanged) {
            changed.signalAll();
            if (isWatched && !hasThread) {
                switchboard.wake();
            }
        }
    }

    private void stopOn(Throwable fault) {
        stop(new IllegalStateException(title + " has stopped: " + fault.getMessage(), fault));
    }

    private void stop(Exception cause) {
        if (failure == null) {
            failure = cause;
            node.outbox.close();
            receipts.fail(cause);
            changed.signalAll();
            switchboard.close();
        }
    }

    private IllegalStateException closed() {
        return new IllegalStateException(title + " is closed");
    }

    private void enter() {
        if (lock.isHeldByCurrentThread()) {
            throw new IllegalStateException("a listener or a condition may not drive its channel");
        }
        lock.lock();
    }
}
