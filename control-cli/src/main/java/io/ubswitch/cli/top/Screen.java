package io.ubswitch.cli.top;

import io.ubswitch.cli.host.Terminal;
import io.ubswitch.ports.TerminalSize;
import java.io.PrintWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A terminal's alternate screen. Closing brings back what the terminal showed before. */
public final class Screen implements AutoCloseable {
    // Wrapping is off, since a port's name may hold characters that are two columns wide.
    private static final String ENTER = "\u001b[?1049h\u001b[?7l";
    private static final String LEAVE = "\u001b[?7h\u001b[?1049l";
    private static final String HOME = "\u001b[H";
    private static final String CLEAR_LINE = "\u001b[2K";
    private static final String CLEAR_BELOW = "\u001b[J";
    private static final long RESIZE_CHECK_NS = 200_000_000;

    private final PrintWriter out;
    private TerminalSize size = TerminalSize.ofOutput();
    private @Nullable TopView view;

    private Screen(PrintWriter out) {
        this.out = out;
    }

    public static boolean isAvailable() {
        return Terminal.isOutput() && !"dumb".equals(System.getenv("TERM"));
    }

    public static Screen open(PrintWriter out) {
        var screen = new Screen(out);
        screen.write(ENTER);
        return screen;
    }

    /** The last line stays free for the cursor, so that nothing scrolls. */
    public void show(TopView next) {
        view = next;
        size = TerminalSize.ofOutput();
        var text = new StringBuilder(HOME);
        for (String line : next.fit(size.columns(), size.rows() - 1)) {
            text.append(CLEAR_LINE).append(line).append('\n');
        }
        write(text + CLEAR_BELOW);
    }

    /** Waits, and meanwhile draws again whenever the window changes size. */
    public void keepFitted(Duration time) throws InterruptedException {
        long endNs = System.nanoTime() + time.toNanos();
        for (long leftNs = time.toNanos(); leftNs > 0; leftNs = endNs - System.nanoTime()) {
            Thread.sleep(Duration.ofNanos(Math.min(leftNs, RESIZE_CHECK_NS)));
            if (view != null && !TerminalSize.ofOutput().equals(size)) {
                show(view);
            }
        }
    }

    @Override
    public void close() {
        write(LEAVE);
    }

    private void write(String text) {
        out.print(text);
        out.flush();
    }
}
