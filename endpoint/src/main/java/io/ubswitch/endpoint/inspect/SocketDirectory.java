package io.ubswitch.endpoint.inspect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Where endpoints put their inspection sockets, and whether the environment asks for one. */
public final class SocketDirectory {
    public static final String VARIABLE = "UBSWITCH_INSPECT";
    public static final String SUFFIX = ".sock";

    private static final String NAME = "ubswitch-endpoints";
    private static final Set<String> ON = Set.of("1", "true", "yes", "on");
    private static final Set<String> OFF = Set.of("", "0", "false", "no", "off");

    private SocketDirectory() {}

    /**
     * Whether the variable asks for inspection.
     *
     * @throws IOException if its value means nothing
     */
    public static boolean isWanted(Map<String, String> environment) throws IOException {
        String value = environment.getOrDefault(VARIABLE, "");
        String word = value.strip().toLowerCase(Locale.ROOT);
        if (!value.startsWith("/") && !ON.contains(word) && !OFF.contains(word)) {
            throw new IOException(
                    "%s is '%s'; set it to 1, 0, or the absolute path of a directory"
                            .formatted(VARIABLE, value));
        }
        return !OFF.contains(word);
    }

    /** The directory that the variable names, or else this user's own. */
    public static Path find() {
        return find(System.getenv(), isRoot());
    }

    static Path find(Map<String, String> environment, boolean isRoot) {
        String chosen = environment.getOrDefault(VARIABLE, "");
        if (chosen.startsWith("/")) {
            return Path.of(chosen);
        }
        // Never /tmp, where another user could get there first.
        String runtime = isRoot ? "/run" : environment.getOrDefault("XDG_RUNTIME_DIR", "");
        if (runtime.startsWith("/")) {
            return Path.of(runtime, NAME);
        }
        String home = environment.getOrDefault("HOME", System.getProperty("user.home", ""));
        return Path.of(home, ".local/state", NAME).toAbsolutePath();
    }

    private static boolean isRoot() {
        try {
            return Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
        } catch (IOException _) {
            return false;
        }
    }
}
