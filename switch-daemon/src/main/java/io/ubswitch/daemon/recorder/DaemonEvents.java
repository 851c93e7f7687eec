package io.ubswitch.daemon.recorder;

import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.commit.DaemonListener;
import io.ubswitch.daemon.journal.Commit;
import io.ubswitch.daemon.status.Version;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;

/** A daemon's flight recorder, with the events of its life. One that fails to start stores none. */
public final class DaemonEvents implements DaemonListener, Closeable {
    private static final int MAX_DIFF_LINES = 5;
    private static final int MAX_TEXT_LENGTH = 200;

    private final SwitchConfig config;
    private final Recorder recorder;

    public DaemonEvents(SwitchConfig file) {
        config = file.with(List.of(), List.of());
        recorder = new Recorder(new RecorderFiles(file.stateDir()));
        long pid = ProcessHandle.current().pid();
        String version = Version.number();
        record(
                Event.now(
                        Event.Kind.DAEMON,
                        "switch %s started: version %s, pid %d"
                                .formatted(file.name(), version, pid),
                        "state",
                        "started",
                        "name",
                        file.name(),
                        "version",
                        version,
                        "pid",
                        pid));
    }

    public void record(Event event) {
        recorder.record(event);
    }

    @Override
    public void ready() {
        recorder.start();
        Path link = RecorderFiles.linkIn(config.runDir());
        try {
            if (Files.isSymbolicLink(link)) {
                Files.delete(link);
            }
            Files.createSymbolicLink(link, config.stateDir().toAbsolutePath());
        } catch (IOException e) {
            LoggerFactory.getLogger(DaemonEvents.class).debug("cannot link to the state-dir", e);
        }
    }

    @Override
    public void committed(Commit commit, SwitchConfig settings) {
        List<String> diff =
                commit.diff().stream().limit(MAX_DIFF_LINES).map(DaemonEvents::brief).toList();
        String what =
                commit.changes() == 1 && diff.size() == 1
                        ? diff.getFirst()
                        : commit.changes() + " changes";
        record(
                Event.now(
                        Event.Kind.COMMIT,
                        "commit %d by %s (%s): %s"
                                .formatted(commit.number(), commit.user(), commit.action(), what),
                        "number",
                        commit.number(),
                        "user",
                        commit.user(),
                        "action",
                        commit.action(),
                        "comment",
                        brief(commit.comment()),
                        "changes",
                        commit.changes(),
                        "diff",
                        diff));
    }

    @Override
    public void reloadFailed(String reason) {
        record(
                Event.now(
                        Event.Kind.DAEMON,
                        "the config file could not be reloaded: "
                                + brief(reason.replace('\n', ' ')),
                        "state",
                        "reload_failed"));
    }

    @Override
    public void close() {
        record(
                Event.now(
                        Event.Kind.DAEMON,
                        "switch " + config.name() + " stopped",
                        "state",
                        "stopped"));
        recorder.close();
    }

    private static String brief(String text) {
        return text.codePointCount(0, text.length()) <= MAX_TEXT_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT_LENGTH)) + "...";
    }
}
