package io.ubswitch.daemon.commit;

import io.ubswitch.config.ConfigDiff;
import io.ubswitch.config.ConfigItems;
import io.ubswitch.config.ConfigMerge;
import io.ubswitch.config.Sections;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.journal.Commit;
import io.ubswitch.daemon.journal.Journal;
import io.ubswitch.daemon.journal.Trial;
import io.ubswitch.daemon.journal.Update;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A change that has been worked out against the running config, and not yet made.
 *
 * @param undo what the changed items are now
 * @param notes what the user should know besides
 * @param endsTrial whether it may replace commits that wait for confirmation
 */
record Proposal(
        String action,
        ConfigItems changes,
        ConfigItems undo,
        ConfigItems fileChanges,
        List<String> notes,
        boolean endsTrial) {

    static Proposal of(Journal journal, String action, ConfigItems changes) {
        return of(journal, action, changes, ConfigItems.empty(), List.of());
    }

    private static Proposal of(
            Journal journal,
            String action,
            ConfigItems changes,
            ConfigItems fileChanges,
            List<String> notes) {
        ConfigItems undo = journal.running().valuesOf(changes);
        return new Proposal(action, changes, undo, fileChanges, notes, false);
    }

    /** Applies what has changed in the daemon's own file since it was last read. */
    static Proposal merge(Journal journal, String action, SwitchConfig file, SwitchConfig started) {
        ConfigMerge merge = ConfigMerge.of(journal.file(), file, journal.running());
        List<String> notes = new ArrayList<>(Sections.ignoredUntilRestart(started, file));
        notes.addAll(merge.warnings());
        ConfigItems changes = merge.runningChanges().differingFrom(journal.running());
        return of(journal, action, changes, merge.fileChanges(), notes);
    }

    /** After a rollback, it is a surprise that a reload of the same file changes nothing. */
    static Proposal reload(Journal journal, SwitchConfig file, SwitchConfig started) {
        Proposal merged = merge(journal, "reload", file, started);
        if (!merged.changes.isEmpty()) {
            return merged;
        }
        List<String> notes = new ArrayList<>(merged.notes);
        int differing = replace(journal, "", file, false, started).diff().size();
        if (differing > 0) {
            notes.add(
                    "the running config differs from the file in %d item%s, through commands or rollbacks; 'ubswitch config diff' shows how, and 'ubswitch config apply FILE' ends it"
                            .formatted(differing, differing == 1 ? "" : "s"));
        }
        return of(journal, merged.action, merged.changes, merged.fileChanges, notes);
    }

    /** Replaces everything. The daemon's own file counts as read, and is not merged in again. */
    static Proposal replace(
            Journal journal,
            String action,
            SwitchConfig config,
            boolean isOwnFile,
            SwitchConfig started) {
        ConfigItems wanted = ConfigItems.of(config);
        return of(
                journal,
                action,
                journal.running().changesTo(wanted),
                isOwnFile ? journal.file().changesTo(wanted) : ConfigItems.empty(),
                Sections.ignoredUntilRestart(started, config));
    }

    static Proposal rollback(Journal journal, long number, String reason) throws CommandException {
        ConfigItems running = journal.running();
        ConfigItems changes = journal.history().changesBackTo(number).differingFrom(running);
        return new Proposal(
                "rollback to " + number + (reason.isEmpty() ? "" : " (" + reason + ")"),
                changes,
                running.valuesOf(changes),
                ConfigItems.empty(),
                List.of(),
                true);
    }

    ConfigDiff diff() {
        return new ConfigDiff(undo, changes);
    }

    /** A trial that is under way grows by this commit, and starts its time anew. */
    Update toUpdate(Journal journal, Intent intent) {
        long latest = journal.history().latest();
        long lastGood = journal.history().trial().map(Trial::lastGood).orElse(latest);
        return new Update(
                Commit.of(latest + 1, intent.user(), action, intent.comment(), diff()),
                changes,
                undo,
                fileChanges,
                intent.confirmWithin()
                        .map(length -> new Trial(lastGood, Instant.now().plus(length), length)));
    }
}
