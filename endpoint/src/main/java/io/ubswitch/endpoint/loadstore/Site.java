package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Runs one node's state machines on a context: it has their clock, their mailbox, and a thread that
 * answers while the application is busy. Its monitor guards them, and the memory that they govern.
 */
abstract class Site {
    private static final long LONGEST_SLEEP_NS = 100_000_000;
    private static final int BATCH = 64;

    final Context context;
    final Jfc completions;
    final Mailbox mailbox;

    private final LongSupplier clock;
    private final long originNs;
    private boolean isStopped;

    Site(Context context, int token, LongSupplier clock) {
        this.context = requireAgent(context);
        this.clock = clock;
        originNs = clock.getAsLong();
        completions = context.createJfc();
        mailbox = new Mailbox(context, completions, token);
    }

    static Context requireAgent(Context context) {
        if (context.isCallerDriven()) {
            throw new IllegalArgumentException(
                    "leases and recalls need an answer at any time, so the context cannot be"
                            + " caller-driven");
        }
        return context;
    }

    /** What decides this node's accesses. */
    abstract Holder holder();

    /** What they touch. */
    abstract MemorySegment memory();

    abstract int homeCna();

    /** Handles the time, and returns when it next must. */
    abstract long onTime(long nowNs);

    abstract void onCompletion(Completion completion, long nowNs);

    /** Frees what it has of the context. */
    abstract void onStop();

    /** Follows each use of a state machine. */
    synchronized void settle() {
        notifyAll();
    }

    final long nowNs() {
        return clock.getAsLong() - originNs;
    }

    /** Says why the holder is not active, after the words for what could not be done. */
    final FabricException failure(String action) {
        Syndrome cause = holder().cause();
        return new FabricException(
                "%s the memory of Home 0x%06X: %s".formatted(action, homeCna(), cause.describe()),
                cause,
                homeCna());
    }

    final synchronized boolean isStopped() {
        return isStopped;
    }

    /** A virtual thread could miss a renewal while the application's threads keep the carriers. */
    final void start() {
        Thread.ofPlatform().name("ubswitch-ownership").daemon().start(this::serve);
    }

    final synchronized void stop() {
        if (!isStopped) {
            isStopped = true;
            holder().end(Syndrome.JETTY_CLOSED);
            onStop();
            mailbox.close();
            notifyAll();
        }
    }

    /** Waits until the condition holds or the site has stopped. */
    final synchronized void await(BooleanSupplier condition) throws InterruptedException {
        settle();
        while (!isStopped && !condition.getAsBoolean()) {
            wait();
        }
    }

    /** For closing, which an interrupt must not leave half done. */
    final void awaitUninterruptibly(BooleanSupplier condition) {
        boolean wasInterrupted = false;
        for (boolean isDone = false; !isDone; ) {
            try {
                await(condition);
                isDone = true;
            } catch (InterruptedException _) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void serve() {
        var completion = new Completion();
        try {
            boolean hasCompletion = false;
            while (!isStopped()) {
                long sleepNs = Math.clamp(step(completion, hasCompletion), 0, LONGEST_SLEEP_NS);
                hasCompletion = completions.await(completion, Duration.ofNanos(sleepNs));
            }
        } catch (IllegalStateException | InterruptedException _) {
            return; // The context is closed.
        } finally {
            stop();
        }
    }

    /** Returns how long it can sleep. */
    private synchronized long step(Completion completion, boolean hasCompletion) {
        for (int count = 1; hasCompletion && !isStopped; count++) {
            onCompletion(completion, nowNs());
            hasCompletion = count < BATCH && completions.poll(completion);
        }
        if (isStopped) {
            return 0;
        }
        long nowNs = nowNs();
        long deadlineNs = onTime(nowNs);
        settle();
        return deadlineNs - nowNs;
    }
}
