package io.ubswitch.cli.host;

import io.ubswitch.cli.output.Text;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A bar on one line of a terminal, which is wiped when the work ends. */
final class Progress implements AutoCloseable {
    private static final long REDRAW_NS = 100_000_000;
    private static final int BAR_WIDTH = 20;

    private final @Nullable PrintWriter terminal;
    private final String activity;
    private final long totalBytes;
    private final LongSupplier clockNs;
    private final long startNs;
    private long nextDrawNs;
    private int drawnWidth;

    /** Without a terminal it shows nothing. */
    Progress(
            @Nullable PrintWriter terminal,
            String activity,
            long totalBytes,
            LongSupplier clockNs) {
        this.terminal = terminal;
        this.activity = activity;
        this.totalBytes = totalBytes;
        this.clockNs = clockNs;
        startNs = clockNs.getAsLong();
    }

    void show(long doneBytes) {
        long elapsedNs = Math.max(1, clockNs.getAsLong() - startNs);
        if (elapsedNs < nextDrawNs || totalBytes == 0) {
            return;
        }
        nextDrawNs = elapsedNs + REDRAW_NS;
        double share = (double) doneBytes / totalBytes;
        draw(
                String.format(
                        Locale.ROOT,
                        "%s [%-" + BAR_WIDTH + "s] %3d%%  %s of %s  %s/s",
                        activity,
                        "#".repeat((int) (share * BAR_WIDTH)),
                        (int) (share * 100),
                        Text.size(doneBytes),
                        Text.size(totalBytes),
                        Text.size((long) (doneBytes * 1e9 / (double) elapsedNs))));
    }

    @Override
    public void close() {
        if (drawnWidth > 0) {
            draw("");
        }
    }

    /** Blanks cover the last line, since not every terminal knows how to erase. */
    private void draw(String line) {
        if (terminal != null) {
            terminal.print(line + " ".repeat(Math.max(0, drawnWidth - line.length())) + "\r");
            terminal.flush();
            drawnWidth = line.length();
        }
    }
}
