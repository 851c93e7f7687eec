package io.ubswitch.config;

/**
 * One mistake in a config file.
 *
 * @param line counted from 1; 0 for a fault of the whole file
 */
public record Fault(int line, String message) {
    /** In the form that compilers use and editors follow. */
    public String describe(String file) {
        return file + (line == 0 ? "" : ":" + line) + ": " + message;
    }
}
