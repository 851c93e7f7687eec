package io.ubswitch.config;

import java.util.Locale;

/** The least severe kind of message that the daemon logs. */
public enum LogLevel {
    ERROR,
    WARN,
    INFO,
    DEBUG;

    public static final LogLevel DEFAULT = INFO;

    static LogLevel parse(String text) {
        String word = text.equalsIgnoreCase("warning") ? "warn" : text;
        return valueOf(
                Values.choice(word, "error", "warn", "info", "debug").toUpperCase(Locale.ROOT));
    }

    /** The name in config files and JSON. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
