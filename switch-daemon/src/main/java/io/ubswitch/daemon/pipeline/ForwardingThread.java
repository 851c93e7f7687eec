package io.ubswitch.daemon.pipeline;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.sun.management.ThreadMXBean;
import io.ubswitch.daemon.status.PipelineStatus;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Runs a duty cycle until it is stopped. It catches nothing: an exception is a broken invariant,
 * and goes to the process's handler, which ends the daemon.
 */
final class ForwardingThread {
    private final Cycle cycle;
    private final Thread thread;
    private final CompletableFuture<Boolean> pinned = new CompletableFuture<>();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private volatile boolean isStopping;

    private ForwardingThread(String name, OptionalInt cpu, Cycle cycle) {
        this.cycle = cycle;
        thread = Thread.ofPlatform().name(name).unstarted(() -> run(cpu));
    }

    /** Returns once the thread is on its CPU, if it has one. */
    static ForwardingThread start(String name, OptionalInt cpu, Cycle cycle) throws IOException {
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

    /** Whether the thread begins another cycle before {@link System#nanoTime} reaches this. */
    boolean answersBy(long deadlineNs) {
        var answer = new CompletableFuture<Boolean>();
        Runnable task = () -> answer.complete(true);
        tasks.add(task);
        cycle.wake();
        boolean hasAnswered =
                answer.completeOnTimeout(false, deadlineNs - System.nanoTime(), NANOSECONDS).join();
        tasks.remove(task);
        return hasAnswered;
    }

    /** Has the thread wait between two cycles. The result completes once it does. */
    CompletableFuture<Boolean> pauseUntil(CompletableFuture<Boolean> resume) {
        var paused = new CompletableFuture<Boolean>();
        tasks.add(
                () -> {
                    paused.complete(true);
                    resume.join();
                    cycle.wake(); // Its deadline is from before the pause.
                });
        cycle.wake();
        return paused;
    }

    PipelineStatus status() {
        return cycle.status();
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
            for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
                task.run();
            }
        }
        cycle.finish();
    }
}
