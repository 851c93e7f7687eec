package io.ubswitch.daemon.commit;

import io.ubswitch.config.FaultConfig;
import io.ubswitch.config.FaultKeys;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.journal.Commit;
import io.ubswitch.daemon.log.LogProvider;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each commit, and keeps the log at the level that the running config sets. */
final class CommitLog implements DaemonListener {
    private static final Logger LOG = LoggerFactory.getLogger(CommitLog.class);

    private Map<String, FaultConfig> faults = Map.of();

    @Override
    public void committed(Commit commit, SwitchConfig settings) {
        LogProvider.setLevel(settings.logLevel());
        LOG.info(
                "commit {} by {}: {}{}",
                commit.number(),
                commit.user(),
                commit.action(),
                commit.comment().isEmpty() ? "" : ": " + commit.comment());
        if (commit.number() > 1) {
            commit.diff().forEach(line -> LOG.info("  {}", line));
            if (commit.changes() > commit.diff().size()) {
                LOG.info("  and {} more", commit.changes() - commit.diff().size());
            }
        }
        running(settings);
    }

    /** Faults that are left on by mistake are hard to find, so they are warned of. */
    void running(SwitchConfig settings) {
        LogProvider.setLevel(settings.logLevel());
        Map<String, FaultConfig> now = new HashMap<>();
        for (PortConfig port : settings.ports()) {
            now.put(port.name(), port.faults());
            if (port.faults().injectsAny() && !port.faults().equals(faults.get(port.name()))) {
                LOG.warn(
                        "port {} injects faults: {}",
                        port.name(),
                        FaultKeys.describe(port.faults()));
            }
        }
        faults = now;
    }
}
