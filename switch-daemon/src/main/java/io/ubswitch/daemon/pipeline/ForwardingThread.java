package io.ubswitch.daemon.pipeline;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Runs a duty cycle until it is stopped. It catches nothing: an exception is a broken invariant,
 * and goes to the process's handler, which ends the daemon.
 */
final class ForwardingThread {
    private final DutyCycle cycle;
    private final Thread thread;
    private final CompletableFuture<Boolean> pinned = new CompletableFuture<>();
    private volatile boolean isStopping;

    private ForwardingThread(String name, OptionalInt cpu, DutyCycle cycle) {
        this.cycle = cycle;
        thread = Thread.ofPlatform().name(name).unstarted(() -> run(cpu));
    }

    /** Returns once the thread is on its CPU, if it has one. */
    static ForwardingThread start(String name, OptionalInt cpu, DutyCycle cycle)
            throws IOException {
        var started = new ForwardingThread(name, cpu, cycle);
        started.thread.start();
        try {
            started.pinned.join();
            return started;
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof IOException unavailable) {
                throw unavailable;
            }
            throw failure;
        }
    }

    boolean isForwarding() {
        return !isStopping && thread.isAlive();
    }

    long allocatedBytes() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return Math.max(0, threads.getThreadAllocatedBytes(thread.threadId()));
    }

    /** Returns once the thread has let go of its sockets. */
    void stop() {
        isStopping = true;
        cycle.wake();
        boolean wasInterrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(OptionalInt cpu) {
        try {
            if (cpu.isPresent()) {
                CpuPin.pinCurrentThread(cpu.getAsInt());
            }
        } catch (IOException | RuntimeException | LinkageError failure) {
            pinned.completeExceptionally(failure);
            return;
        }
        pinned.complete(true);
        while (!isStopping) {
            cycle.runOnce();
        }
        cycle.closeLinks();
    }
}
