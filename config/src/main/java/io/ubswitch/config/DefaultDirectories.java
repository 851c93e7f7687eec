package io.ubswitch.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a switch keeps its files when its config does not say: one directory for each switch, under
 * the system's directories for root and under the XDG base directories for other users.
 *
 * @param instance the name that a service manager gave both directories, in place of the switch's
 */
public record DefaultDirectories(Path runRoot, Path stateRoot, Optional<String> instance) {
    private static final String PRODUCT = "ubswitch";
    private static final DefaultDirectories SYSTEM =
            new DefaultDirectories(Path.of("/run", PRODUCT), Path.of("/var/lib", PRODUCT));

    private DefaultDirectories(Path runRoot, Path stateRoot) {
        this(runRoot, stateRoot, Optional.empty());
    }

    public static DefaultDirectories forThisUser() {
        return forService(System.getenv())
                .orElseGet(() -> isRoot() ? SYSTEM : forOrdinaryUser(System.getenv()));
    }

    /** An operator is not root, but looks after the system's switches too. */
    public static List<DefaultDirectories> ofThisUserAndTheSystem() {
        DefaultDirectories own = forThisUser();
        return own.stateRoot.equals(SYSTEM.stateRoot) ? List.of(own) : List.of(own, SYSTEM);
    }

    /** Other units' processes have these variables too, so only {@code ubswitch/NAME} counts. */
    static Optional<DefaultDirectories> forService(Map<String, String> environment) {
        Path run = directory(environment, "RUNTIME_DIRECTORY").orElse(Path.of(""));
        Path state = directory(environment, "STATE_DIRECTORY").orElse(Path.of(""));
        String name = String.valueOf(run.getFileName());
        Path tail = Path.of(PRODUCT, name);
        if (name.isEmpty() || !run.endsWith(tail) || !state.endsWith(tail)) {
            return Optional.empty();
        }
        return Optional.of(
                new DefaultDirectories(
                        run.resolveSibling(""), state.resolveSibling(""), Optional.of(name)));
    }

    static DefaultDirectories forOrdinaryUser(Map<String, String> environment) {
        Path state =
                directory(environment, "XDG_STATE_HOME")
                        .orElse(home(environment).resolve(".local/state"));
        // Not /tmp, where another user could get there first.
        Path run = directory(environment, "XDG_RUNTIME_DIR").orElse(state);
        return new DefaultDirectories(run.resolve(PRODUCT), state.resolve(PRODUCT));
    }

    static Path home(Map<String, String> environment) {
        return directory(environment, "HOME")
                .orElseGet(() -> Path.of(System.getProperty("user.home", "")).toAbsolutePath());
    }

    private static Optional<Path> directory(Map<String, String> environment, String variable) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> value.startsWith("/"))
                .map(Path::of);
    }

    private static boolean isRoot() {
        try {
            return Integer.valueOf(0).equals(Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
        } catch (IOException _) {
            return "root".equals(System.getProperty("user.name"));
        }
    }

    /** The directories in which the default run-dir of a daemon that this user can reach may be. */
    public List<Path> runRootsToSearch() {
        return Stream.of(runRoot, stateRoot, SYSTEM.runRoot).distinct().toList();
    }

    public Path runDir(String switchName) {
        return runRoot.resolve(instance.orElse(fileName(switchName)));
    }

    public Path stateDir(String switchName) {
        return stateRoot.resolve(instance.orElse(fileName(switchName)));
    }

    /** A name is text, never a path. */
    private static String fileName(String switchName) {
        String encoded = URLEncoder.encode(switchName, UTF_8);
        return encoded.startsWith(".") ? "%2E" + encoded.substring(1) : encoded;
    }
}
