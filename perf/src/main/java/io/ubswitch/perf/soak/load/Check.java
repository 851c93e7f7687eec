package io.ubswitch.perf.soak.load;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a soak holds the fabric to. */
public enum Check {
    DATA("Success means that every byte is there"),
    COMPLETIONS("Each request completes exactly once"),
    MESSAGES("Each message that succeeded arrived exactly once"),
    FAILURES("No request fails unless a fault explains it"),
    PROGRESS("Nothing hangs, and the fabric recovers unaided"),
    FRAMES("At rest, a switch has accounted for every frame"),
    BUFFERS("At rest, queues are empty and receive buffers are back"),
    CREDITS("At rest, every lane has all its credit"),
    PROCESSES("No process ends unless it is killed"),
    GROWTH("Nothing keeps growing after warm-up");

    private final String promise;

    Check(String promise) {
        this.promise = promise;
    }

    public String promise() {
        return promise;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    public Violation violated(String format, @Nullable Object... arguments) {
        return new Violation(this, String.format(Locale.ROOT, format, arguments));
    }
}
