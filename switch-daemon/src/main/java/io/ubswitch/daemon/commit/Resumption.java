package io.ubswitch.daemon.commit;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigItems;
import io.ubswitch.config.Route;
import io.ubswitch.config.Sections;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.journal.Commit;
import io.ubswitch.daemon.journal.Journal;
import io.ubswitch.daemon.journal.Trial;
import io.ubswitch.daemon.journal.Update;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a start makes of the journal and the file. Its commits stay in memory until the switch is
 * forwarding, so a start that fails stores nothing.
 */
public final class Resumption {
    final Journal journal;
    final List<Commit> commits = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    private final SwitchConfig settings;

    public Resumption(Journal journal, Startup startup) throws IOException {
        this.journal = journal;
        SwitchConfig file = startup.file();
        endTrialIfDue(startup);
        assume(Proposal.merge(journal, "start", file, file));
        for (String port : startup.droppedPorts()) {
            drop(port, file);
        }
        try {
            settings = Sections.read(journal.running().sections(), file);
        } catch (ConfigException e) {
            throw CommandException.of(e, Syndrome.CONFIG_INVALID);
        }
    }

    /** Undoing a trial later would undo the start's own changes with it, so it goes first. */
    private void endTrialIfDue(Startup startup) throws CommandException {
        Optional<Trial> trial = journal.history().trial();
        if (trial.isEmpty()) {
            return;
        }
        long lastGood = trial.get().lastGood();
        if (trial.get().remainingAt(Instant.now()).isZero()) {
            record(Proposal.rollback(journal, lastGood, Commits.NOT_CONFIRMED));
        } else if (!journal.file().changesTo(ConfigItems.of(startup.file())).isEmpty()
                || startup.droppedPorts().stream().anyMatch(this::hasPort)) {
            record(
                    Proposal.rollback(
                            journal, lastGood, Commits.UNCONFIRMED + " before a new start"));
        }
    }

    private boolean hasPort(String name) {
        return Sections.portNames(journal.running().sections()).contains(name);
    }

    private void drop(String port, SwitchConfig file) {
        if (!hasPort(port)) {
            warnings.add("--drop-port: there is no port " + Values.quote(port));
            return;
        }
        record(Proposal.of(journal, "drop port", journal.running().changesToRemove(port)));
        if (file.portNames().contains(port)) {
            warnings.add("port " + port + " is dropped, although the file has it");
        }
    }

    private void assume(Proposal proposal) {
        warnings.addAll(proposal.notes());
        if (proposal.changes().isEmpty()) {
            journal.assumeFile(proposal.fileChanges());
        } else {
            record(proposal);
        }
    }

    private void record(Proposal proposal) {
        Update update = proposal.toUpdate(journal, Intent.DAEMON);
        journal.assume(update);
        commits.add(update.commit());
    }

    /** The config to run, without its routes. */
    public SwitchConfig settings() {
        return settings;
    }

    public SwitchConfig config() {
        return settings.withRoutes(Route.flatten(journal.running().routes()));
    }

    /** Adds the way out, if the port that could not be opened may be one that commands set up. */
    public CommandException explain(IOException failure) {
        CommandException known = CommandException.of(failure, Syndrome.START_FAILED);
        String message = String.valueOf(known.getMessage());
        for (String port : settings.portNames()) {
            boolean isNamed =
                    message.contains("port " + port + ":")
                            || message.contains("port " + Values.quote(port));
            if (isNamed && !journal.running().section(port).equals(journal.file().section(port))) {
                return new CommandException(
                        known.syndrome(),
                        "%s\nCommands added or changed that port, so the file does not show it as it is stored. Give it new values in the file, which win, or start once with --drop-port %s; 'ubswitch config rollback' can bring it back."
                                .formatted(message, Values.quote(port)),
                        failure);
            }
        }
        return known;
    }
}
