package io.ubswitch.daemon.commit;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The file that the daemon was started with, and its reloads. Commits go on while it is read. */
public final class ConfigFile {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigFile.class);

    private final Optional<Path> path;
    private final Commits commits;
    private final List<DaemonListener> listeners;

    public ConfigFile(Optional<Path> path, Commits commits, List<DaemonListener> listeners) {
        this.path = path;
        this.commits = commits;
        this.listeners = listeners;
    }

    /** Nobody waits for the result, so it goes to the log. */
    public void reloadOnSignal() {
        try {
            if (reload(Intent.of("SIGHUP")).commit().isEmpty()) {
                LOG.info("reloaded the config file: nothing to change");
            }
        } catch (IOException e) {
            LOG.error("cannot reload; the running config stays in force");
            String.valueOf(e.getMessage()).lines().forEach(LOG::error);
        }
    }

    /** One at a time, so that an older reading of the file never follows a newer one. */
    synchronized Outcome reload(Intent intent) throws IOException {
        List<DaemonListener> told = intent.isDryRun() ? List.of() : listeners;
        told.forEach(DaemonListener::reloading);
        try {
            SwitchConfig file = read();
            return commits.commit(
                    journal -> Proposal.reload(journal, file, commits.settings()), intent);
        } catch (IOException e) {
            told.forEach(listener -> listener.reloadFailed(String.valueOf(e.getMessage())));
            throw e;
        } finally {
            told.forEach(DaemonListener::reloaded);
        }
    }

    SwitchConfig read() throws CommandException {
        if (path.isEmpty()) {
            throw new CommandException(
                    Syndrome.CONFIG_INVALID,
                    "the daemon's config did not come from a file that can be read again; use"
                            + " 'ubswitch config apply FILE'");
        }
        try {
            return ConfigReader.read(path.get());
        } catch (ConfigException e) {
            throw CommandException.of(e, Syndrome.CONFIG_INVALID);
        }
    }

    /** Whether a client's name for a file is a name of this one. */
    boolean isNamed(String other) {
        try {
            return path.isPresent() && path.get().toRealPath().toString().equals(other);
        } catch (IOException _) {
            return false;
        }
    }
}
