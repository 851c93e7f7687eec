package io.ubswitch.config;

import java.util.Locale;

/** How the work of forwarding is divided between the threads of {@code cpus}. */
public enum ThreadLayout {
    /** Each thread has some of the ports, and runs every stage for them. */
    SHARDS,
    /** Threads come in pairs: the first has the ports, and the second looks up routes. */
    STAGES;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
