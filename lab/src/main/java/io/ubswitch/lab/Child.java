package io.ubswitch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A process that a {@link Lab} started. */
public final class Child {
    /** Something to wait for. */
    public interface Condition {
        boolean holds() throws IOException;
    }

    /** Generous, since a loaded machine starts a JVM many times slower than a quiet one. */
    private static final Duration START_TIMEOUT = Duration.ofSeconds(60);

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
    private static final int REPORTED_LINES = 20;

    private final String name;
    private final Process process;
    private final Path outputFile;
    private final Path errorFile;
    private volatile boolean isDismissed;

    Child(String name, Process process, Path outputFile, Path errorFile) {
        this.name = name;
        this.process = process;
        this.outputFile = outputFile;
        this.errorFile = errorFile;
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Throws, with the child's standard error, if it has ended. */
    public void requireAlive() throws IOException {
        if (!process.isAlive()) {
            throw failure("ended with status " + process.exitValue());
        }
    }

    public Path errorFile() {
        return errorFile;
    }

    /** Its standard output so far. */
    public String output() throws IOException {
        return new String(Files.readAllBytes(outputFile), UTF_8);
    }

    /** Its standard error so far. */
    public String errors() throws IOException {
        return new String(Files.readAllBytes(errorFile), UTF_8);
    }

    /**
     * Waits until the condition holds.
     *
     * @throws IOException with the child's standard error, if it ends first or takes a minute
     */
    public void awaitReady(Condition isReady) throws IOException {
        long startNs = System.nanoTime();
        while (true) {
            boolean wasAlive = process.isAlive();
            if (isReady.holds()) {
                return;
            } else if (!wasAlive) {
                throw failure("ended with status " + process.exitValue() + " before it was ready");
            } else if (System.nanoTime() - startNs > START_TIMEOUT.toNanos()) {
                throw failure("was not ready after " + START_TIMEOUT.toSeconds() + " s");
            }
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
        }
    }

    /** Waits until the child has printed this text on standard output or standard error. */
    public void awaitText(String text) throws IOException {
        awaitReady(() -> output().contains(text) || errors().contains(text));
    }

    /** Waits for the child to end by itself, and returns its exit status. */
    public int awaitExit(Duration timeout) throws IOException {
        if (!endsWithin(timeout)) {
            throw failure("still runs after " + timeout.toMillis() + " ms");
        }
        return process.exitValue();
    }

    /** Sends SIGTERM, and SIGKILL if that is not enough. Returns the exit status. */
    public int stop() {
        isDismissed = true;
        process.destroy();
        return endsWithin(STOP_TIMEOUT) ? process.exitValue() : kill();
    }

    /** Sends SIGKILL. Returns the exit status. */
    public int kill() {
        isDismissed = true;
        return Processes.awaitExit(process.destroyForcibly());
    }

    Process process() {
        return process;
    }

    /** Whether it ended badly without being told to end. */
    boolean hasFailed() {
        return !isDismissed && !process.isAlive() && process.exitValue() != 0;
    }

    /** Says what happened, followed by the child's last words. */
    IOException failure(String event) throws IOException {
        List<String> lines = errors().lines().toList();
        var message = new StringBuilder(name + " " + event);
        lines.subList(Math.max(0, lines.size() - REPORTED_LINES), lines.size())
                .forEach(line -> message.append("\n    ").append(line));
        return new IOException(message.toString());
    }

    private boolean endsWithin(Duration timeout) {
        try {
            return process.waitFor(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return !process.isAlive();
        }
    }
}
