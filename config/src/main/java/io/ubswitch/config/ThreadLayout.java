package io.ubswitch.config;

import java.util.Locale;

/** How the work of forwarding is divided between the threads of {@code cpus}. */
public enum ThreadLayout {
    /** Each thread has some of the ports, and runs every stage for them. */
    SHARDS,
    /** The first half of the threads have the ports, and the others look up routes for them. */
    STAGES;

    static ThreadLayout parse(String text) {
        return valueOf(Values.choice(text, "shards", "stages").toUpperCase(Locale.ROOT));
    }

    /** The name in config files and JSON. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
