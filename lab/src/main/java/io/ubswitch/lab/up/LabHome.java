package io.ubswitch.lab.up;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ubswitch.config.DefaultDirectories;
import io.ubswitch.config.FileErrors;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.NoDaemonException;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.status.Syndrome;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a user's labs are. Each has a private directory that is never used again, and a symbolic
 * link by its name. So what clears away a dead lab cannot touch a new one of the same name.
 */
public final class LabHome {
    public static final String VARIABLE = "UBSWITCH_LAB_DIR";

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

    private final Path root;

    public LabHome(Path root) {
        this.root = root.toAbsolutePath();
    }

    public static LabHome forThisUser() {
        String chosen = System.getenv().getOrDefault(VARIABLE, "");
        return new LabHome(
                chosen.isEmpty()
                        ? DefaultDirectories.forThisUser().runRoot().resolveSibling("ubswitch-labs")
                        : Path.of(chosen));
    }

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** Those that are up, starting, or abandoned by their supervisor. */
    public List<String> names() throws IOException {
        if (!Files.exists(root)) {
            return List.of();
        }
        requireOwn();
        try (Stream<Path> entries = Files.list(root)) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> isName(name) && directoryOf(name).isPresent())
                    .filter(name -> Files.isDirectory(linkOf(name)))
                    .sorted()
                    .toList();
        }
    }

    /** The lab of that name, or without one the only lab. */
    public String choose(@Nullable String name) throws IOException {
        List<String> names = names();
        if (name == null ? names.size() == 1 : names.contains(name)) {
            return name == null ? names.getFirst() : name;
        } else if (names.isEmpty()) {
            throw notFound("no lab is up; start one with 'ubswitch lab up'");
        }
        String all = String.join(", ", names);
        throw name == null
                ? new CommandException(
                        Syndrome.LAB_AMBIGUOUS, "several labs are up; name one of " + all)
                : notFound(
                        "no lab is called %s; the labs are %s".formatted(Values.quote(name), all));
    }

    /** It holds the run-dirs of the lab's daemons. */
    public Path switchesOf(String lab) {
        return switchesIn(linkOf(lab));
    }

    public Path runDirOf(String lab, String switchName) {
        return runDirIn(linkOf(lab), switchName);
    }

    /** As {@link StatusJson} has it; or only its name and state, if the lab is not up. */
    public JsonObject status(String name) throws IOException {
        try {
            return LabSocket.call(linkOf(name), new LabRequest.Status());
        } catch (NoDaemonException _) {
            return new JsonObject(
                    StatusJson.brief(name, hasSupervisor(name) ? "starting" : "dead"));
        }
    }

    /** Changes every link between two nodes, and returns them. Only {@code SLOW} uses the rate. */
    public List<JsonObject> changeLink(
            String name, String one, String other, LinkEvent.Kind kind, long bitsPerSecond)
            throws IOException {
        var request = new LabRequest.ChangeLinks(one, other, kind, bitsPerSecond);
        return LabSocket.call(linkOf(name), request).objects("links");
    }

    /** Ends a lab in whatever state it is, and returns once nothing is left of it. */
    public void down(String name) throws IOException {
        try (FileChannel _ = lock()) {
            remove(name);
        }
    }

    /** Keeps it until the next lab starts, since one in the background has no terminal. */
    public void keepCrashLog(String log) throws IOException {
        Files.writeString(crashLog(), log);
    }

    static Path runDirIn(Path labDirectory, String switchName) {
        Path switches = switchesIn(labDirectory);
        return new DefaultDirectories(switches, switches, Optional.empty()).runDir(switchName);
    }

    Lab openLab() throws IOException {
        try (FileChannel _ = lock()) {
            return Lab.openIn(root);
        }
    }

    /** Gives the name to a directory that has its state, and clears away labs that have died. */
    void claim(String name, Path directory) throws IOException {
        try (FileChannel _ = lock()) {
            if (hasSupervisor(name)) {
                throw new CommandException(
                        Syndrome.LAB_EXISTS,
                        "a lab called %s is up; end it with 'ubswitch lab down %s', or give this one another --name"
                                .formatted(name, name));
            }
            remove(name);
            Files.deleteIfExists(crashLog());
            try {
                Files.createSymbolicLink(linkOf(name), directory.getFileName());
            } catch (FileAlreadyExistsException e) {
                throw new CommandException(
                        Syndrome.LAB_EXISTS,
                        linkOf(name) + " is in the way; remove it, or give another --name",
                        e);
            }
        }
    }

    /** For a supervisor, whose name nobody else changes while it lives. */
    void release(String name, Path directory) throws IOException {
        if (directoryOf(name).filter(directory::equals).isPresent()) {
            Files.deleteIfExists(linkOf(name));
        }
    }

    private static Path switchesIn(Path labDirectory) {
        return labDirectory.resolve("switches");
    }

    private Path crashLog() {
        return root.resolve(".crash.log");
    }

    private CommandException notFound(String message) {
        return new CommandException(
                Syndrome.LAB_NOT_FOUND,
                Files.exists(crashLog())
                        ? message + "; a lab has crashed, see " + crashLog()
                        : message);
    }

    private Path linkOf(String name) {
        return root.resolve(name);
    }

    /** Only a link such as {@link #claim} makes counts, since what it leads to will be removed. */
    private Optional<Path> directoryOf(String name) {
        try {
            return Optional.of(Files.readSymbolicLink(linkOf(name)))
                    .filter(target -> target.toString().matches("ubswitch-[A-Za-z0-9]{8}"))
                    .map(root::resolve);
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private boolean hasSupervisor(String name) throws IOException {
        return directoryOf(name).isPresent()
                && LabState.read(linkOf(name))
                        .filter(lab -> lab.supervisor().isAlive())
                        .isPresent();
    }

    private void remove(String name) throws IOException {
        Path directory = directoryOf(name).orElse(null);
        if (directory == null) {
            return;
        }
        Optional<LabState> before = LabState.read(directory);
        if (before.isPresent()) {
            ProcessId supervisor = before.get().supervisor();
            supervisor.handle().ifPresent(ProcessHandle::destroy);
            if (!supervisor.endsWithin(STOP_TIMEOUT)) {
                kill(List.of(supervisor));
            }
            // One that was starting may have added helpers meanwhile.
            kill(LabState.read(directory).orElse(before.get()).helpers());
        }
        deleteTree(directory);
        Files.deleteIfExists(linkOf(name));
    }

    private static void kill(List<ProcessId> processes) throws IOException {
        processes.forEach(process -> process.handle().ifPresent(ProcessHandle::destroyForcibly));
        for (ProcessId process : processes) {
            if (!process.endsWithin(STOP_TIMEOUT)) {
                throw new IOException("process " + process.pid() + " of the lab does not end");
            }
        }
    }

    /** The lab's janitor may be doing the same. */
    private static void deleteTree(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            File[] entries = path.toFile().listFiles();
            for (File entry : entries == null ? new File[0] : entries) {
                deleteTree(entry.toPath());
            }
        }
        Files.deleteIfExists(path);
    }

    private FileChannel lock() throws IOException {
        FileChannel file;
        try {
            Files.createDirectories(
                    root,
                    PosixFilePermissions.asFileAttribute(
                            PosixFilePermissions.fromString("rwx------")));
            requireOwn();
            file = FileChannel.open(root.resolve(".lock"), CREATE, WRITE);
        } catch (FileSystemException e) {
            throw unusable(FileErrors.reason(e));
        }
        file.lock();
        return file;
    }

    /** Whoever can write here can choose the processes that {@link #down} ends. */
    private void requireOwn() throws IOException {
        Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(root);
        if (!Files.isDirectory(root)) {
            throw unusable("it is not a directory");
        } else if (!user.equals(Files.getAttribute(root, "unix:uid"))
                || permissions.contains(PosixFilePermission.GROUP_WRITE)
                || permissions.contains(PosixFilePermission.OTHERS_WRITE)) {
            throw unusable("another user can write to it");
        }
    }

    private CommandException unusable(String reason) {
        return new CommandException(
                Syndrome.LAB_STATE_UNUSABLE,
                "cannot keep labs in %s: %s; set %s to a directory that only you can write"
                        .formatted(root, reason, VARIABLE));
    }
}
