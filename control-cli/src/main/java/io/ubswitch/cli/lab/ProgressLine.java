package io.ubswitch.cli.lab;

import io.ubswitch.cli.host.Terminal;
import io.ubswitch.lab.run.Runner;
import java.io.PrintWriter;

/**
 * Tells how far a long run has come: on one line of a terminal, and otherwise on a new line now and
 * then.
 */
final class ProgressLine implements AutoCloseable {
    private static final long SILENCE_NS = 2_000_000_000;

    private final PrintWriter err;
    private final boolean isTerminal = Terminal.isError();
    private long dueNs = System.nanoTime() + SILENCE_NS;
    private boolean hasShown;

    ProgressLine(PrintWriter err) {
        this.err = err;
    }

    void show(Runner.Progress progress) {
        long nowNs = System.nanoTime();
        if (nowNs - dueNs < 0) {
            return;
        }
        dueNs = nowNs + (isTerminal ? SILENCE_NS / 8 : 2 * SILENCE_NS);
        hasShown = true;
        String text =
                "%d%%, %d of %d tasks done, at %s"
                        .formatted(
                                (int)
                                        (100.0
                                                * progress.bytesDone()
                                                / Math.max(1, progress.byteCount())),
                                progress.tasksDone(),
                                progress.taskCount(),
                                ResultText.time(progress.nowNs()));
        err.print(isTerminal ? "\r" + text + "\033[K" : text + "\n");
        err.flush();
    }

    @Override
    public void close() {
        if (hasShown && isTerminal) {
            err.print("\r\033[K");
            err.flush();
        }
    }
}
