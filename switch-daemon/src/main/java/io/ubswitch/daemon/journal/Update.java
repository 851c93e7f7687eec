package io.ubswitch.daemon.journal;

import io.ubswitch.config.ConfigItems;
import java.util.Optional;

/**
 * A commit, with all that the journal keeps of it.
 *
 * @param changes to the running config
 * @param undo what those items were before
 * @param fileChanges to the config file as it was last read
 */
public record Update(
        Commit commit,
        ConfigItems changes,
        ConfigItems undo,
        ConfigItems fileChanges,
        Optional<Trial> trial) {}
