package io.ubswitch.config;

/**
 * One mistake in a config file.
 *
 * @param line counted from 1; 0 for a fault of the whole file
 */
public record Fault(int line, String message) {
    /** Past this many, a reader stops looking. */
    public static final int MAX_REPORTED = 200;

    public static final Fault TOO_MANY =
            new Fault(0, "stopped after " + MAX_REPORTED + " faults; there may be more");

    /** In the form that compilers use and editors follow. */
    public String describe(String file) {
        return file + (line == 0 ? "" : ":" + line) + ": " + message;
    }
}
