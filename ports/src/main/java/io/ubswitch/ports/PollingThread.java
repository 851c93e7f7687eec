package io.ubswitch.ports;

import java.util.concurrent.CompletableFuture;

/** A thread that repeats one turn, which may sleep in a poller, until it is stopped or fails. */
public final class PollingThread {
    private final Poller poller;
    private final Thread thread;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean isStopping;

    public PollingThread(String name, Poller poller, Runnable turn) {
        this.poller = poller;
        thread = Thread.ofPlatform().name(name).daemon().unstarted(() -> repeat(turn));
    }

    public void start() {
        thread.start();
    }

    public void start(Thread.UncaughtExceptionHandler onBug) {
        thread.setUncaughtExceptionHandler(onBug);
        start();
    }

    public boolean hasEnded() {
        return ended.isDone();
    }

    /** Waits for something that a turn does, and returns false if the thread ended first. */
    public boolean await(CompletableFuture<?> done) {
        CompletableFuture.anyOf(done, ended).join();
        return done.isDone();
    }

    /** Waits for the last turn only, so a handler of the thread's own failure may call it. */
    public void stop() {
        isStopping = true;
        poller.wake();
        if (thread.isAlive()) {
            ended.join();
        }
    }

    private void repeat(Runnable turn) {
        try {
            while (!isStopping) {
                turn.run();
            }
        } finally {
            ended.complete(true);
        }
    }
}
