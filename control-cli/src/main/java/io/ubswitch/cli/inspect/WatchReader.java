package io.ubswitch.cli.inspect;

import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.ExitCode;

/**
 * Reads a capture or a live trace to its end. Ctrl-C or SIGTERM brings that end forward: what the
 * daemon holds is still read, so a file is whole and its losses are told.
 */
final class WatchReader {
    private static final Duration STOP_TIME = Duration.ofSeconds(5);

    /** What becomes of the pages. */
    interface Sink {
        /** Returns false if nobody wants more. */
        boolean take(JsonObject page) throws IOException;

        void finish(long frames, long lost);
    }

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean isStopping;
    private volatile boolean hasFinished;

    private WatchReader() {}

    static void read(ControlClient daemon, Sink sink) throws IOException {
        var reader = new WatchReader();
        var hook = new Thread(reader::onSignal, "signal");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            reader.readPages(daemon, sink);
        } finally {
            reader.ended.countDown();
            if (!reader.isStopping) {
                withdraw(hook);
            }
        }
    }

    private static void withdraw(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // A signal has just come, and the hook ends the process.
        }
    }

    private void readPages(ControlClient daemon, Sink sink) throws IOException {
        JsonObject page;
        do {
            page = nextPage(daemon);
        } while (sink.take(page) && !page.flag("done"));
        sink.finish(page.number("frames"), page.number("lost"));
        hasFinished = true;
    }

    private JsonObject nextPage(ControlClient daemon) throws IOException {
        try {
            return daemon.call(Request.WATCH_READ, Json.object("stop", isStopping));
        } catch (CommandException e) {
            throw e.syndrome() != Syndrome.DAEMON_SILENT
                    ? e
                    : new CommandException(
                            e.syndrome(),
                            "the daemon has stopped, or no longer answers; the output so far is"
                                    + " whole",
                            e);
        }
    }

    private void onSignal() {
        isStopping = true;
        try {
            if (ended.await(STOP_TIME.toSeconds(), TimeUnit.SECONDS) && hasFinished) {
                Runtime.getRuntime().halt(ExitCode.OK);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
