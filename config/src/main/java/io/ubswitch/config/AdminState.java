package io.ubswitch.config;

import java.util.Arrays;
import java.util.Locale;

/** What the operator wants of a port, whatever the state of its link. */
public enum AdminState {
    UP,
    /** The link stays up, but both of its ends send by another port where they have one. */
    DRAINED,
    /** The port is drained, and then its link is closed. */
    DISABLED;

    /** Reads a {@link #label}, in any letter case. */
    public static AdminState parse(String text) {
        String[] labels = Arrays.stream(values()).map(AdminState::label).toArray(String[]::new);
        return valueOf(Values.choice(text, labels).toUpperCase(Locale.ROOT));
    }

    /** The name in config files, JSON and tables. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
