package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.cli.output.Table;
import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.DefaultDirectories;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.json.RouteGroups;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The subcommands of {@code ubswitch config} that make, show and undo commits. */
final class CommitCommands {
    private CommitCommands() {}

    /** The file is read here, with this user's rights, and its faults are given by line. */
    private static Map<String, Object> contentsOf(Path file) throws CommandException {
        SwitchConfig config;
        try {
            config = ConfigReader.read(file);
        } catch (ConfigException e) {
            throw CommandException.of(e, Syndrome.CONFIG_INVALID).withFaults(e.faults());
        }
        Map<String, Object> settings = ConfigWriter.toTree(config.withRoutes(List.of()));
        // The daemon's user has other defaults than this one.
        DefaultDirectories defaults = DefaultDirectories.forThisUser();
        settings.remove("run-dir", defaults.runDir(config.name()).toString());
        settings.remove("state-dir", defaults.stateDir(config.name()).toString());
        return Json.object(
                "settings",
                settings,
                "routes",
                RouteGroups.write(Route.byDestination(config.routes())));
    }

    @Command(
            name = "diff",
            description = "Shows what applying a file would change, or what commits changed.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch config diff --commit 7")
    static final class Diff extends DaemonCommand {
        @Spec private CommandSpec spec;
        @Mixin private Printer printer;

        @Parameters(
                arity = "0..1",
                paramLabel = "FILE",
                description = "A config file. Default: the daemon's own.")
        private @Nullable Path file;

        @Option(
                names = "--commit",
                arity = "1..2",
                paramLabel = "N",
                description = "What commit N changed; with two numbers, from one to the other.")
        private List<Long> commits = new ArrayList<>();

        @Override
        protected void run(ControlClient daemon) throws IOException {
            JsonObject outcome = ask(daemon);
            printer.print(outcome.members(), () -> Changes.lines(outcome));
            if (!printer.isJson()) {
                Changes.printNotes(outcome, spec.commandLine().getErr());
            }
        }

        private JsonObject ask(ControlClient daemon) throws IOException {
            if (commits.isEmpty()) {
                return daemon.call(Request.CONFIG_DIFF, file == null ? Map.of() : contentsOf(file));
            }
            if (file != null || commits.size() > 2) {
                throw usageError("Give a file, or one or two commits");
            }
            Long from = commits.size() == 2 ? commits.getFirst() : null;
            return daemon.call(
                    Request.CONFIG_COMPARE, given("from", from, "to", commits.getLast()));
        }
    }

    @Command(
            name = "apply",
            description = "Replaces the whole running config by a file's, as one commit.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch config apply new.yaml --confirm-within 60s")
    static final class Apply extends DaemonCommand {
        @Mixin private Changes changes;

        @Parameters(paramLabel = "FILE", description = "The config file.")
        private Path file = Path.of("");

        @Override
        protected void run(ControlClient daemon) throws IOException {
            Map<String, Object> arguments = contentsOf(file);
            if (Files.isRegularFile(file)) {
                arguments.put("file", file.toRealPath().toString());
            }
            changes.send(daemon, Request.CONFIG_APPLY, arguments);
        }
    }

    @Command(
            name = "reload",
            description =
                    "Applies what has changed in the daemon's file, as SIGHUP does. Other changes"
                            + " made by command stay.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch config reload --dry-run")
    static final class Reload extends DaemonCommand {
        @Mixin private Changes changes;

        @Override
        protected void run(ControlClient daemon) throws IOException {
            changes.send(daemon, Request.CONFIG_RELOAD, Map.of());
        }
    }

    @Command(
            name = "rollback",
            description = "Goes back to the config of an earlier commit, as a new commit.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch config rollback 7")
    static final class Rollback extends DaemonCommand {
        @Mixin private Changes changes;

        @Parameters(
                arity = "0..1",
                paramLabel = "N",
                description =
                        "A number from 'config history'. Default: the commit before the latest, or"
                                + " before those that wait for confirmation.")
        private @Nullable Long number;

        @Override
        protected void run(ControlClient daemon) throws IOException {
            changes.send(daemon, Request.CONFIG_ROLLBACK, given("to", number));
        }
    }

    @Command(
            name = "confirm",
            description = "Keeps the changes that were made with --confirm-within.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch config confirm")
    static final class Confirm extends DaemonCommand {
        @Mixin private Printer printer;

        @Override
        protected void run(ControlClient daemon) throws IOException {
            JsonObject result = daemon.call(Request.CONFIG_CONFIRM, Map.of());
            printer.print(
                    result.members(),
                    () -> "commit " + result.number("commit") + " is confirmed\n");
        }
    }

    @Command(
            name = "history",
            description = "Lists the latest commits, newest first: who, when and what.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch config history")
    static final class History extends DaemonCommand {
        private static final int MAX_SUMMARY_LENGTH = 60;

        @Mixin private Printer printer;

        @Override
        protected void run(ControlClient daemon) throws IOException {
            List<JsonObject> commits =
                    daemon.call(Request.CONFIG_HISTORY, Map.of()).objects("commits");
            printer.print(commits.stream().map(JsonObject::members).toList(), () -> table(commits));
        }

        private static String table(List<JsonObject> commits) {
            var table = new Table("COMMIT", "TIME", "USER", "ACTION", "CHANGES", "COMMENT");
            for (JsonObject commit : commits) {
                table.row(
                        commit.number("commit"),
                        commit.time("time").truncatedTo(ChronoUnit.SECONDS),
                        commit.text("user"),
                        commit.text("action") + confirmation(commit),
                        summary(commit),
                        commit.text("comment"));
            }
            return table.toString();
        }

        private static String confirmation(JsonObject commit) {
            if (commit.has("confirm_within_s")) {
                return " (" + commit.number("confirm_within_s") + " s left to confirm)";
            }
            return commit.has("confirmed_by")
                    ? " (confirmed by " + commit.text("confirmed_by") + ")"
                    : "";
        }

        private static String summary(JsonObject commit) {
            String first = commit.texts("diff").stream().findFirst().orElse("none");
            if (first.codePointCount(0, first.length()) > MAX_SUMMARY_LENGTH) {
                first = first.substring(0, first.offsetByCodePoints(0, MAX_SUMMARY_LENGTH)) + "...";
            }
            long others = commit.number("changes") - 1;
            return others > 0 ? first + " and " + others + " more" : first;
        }
    }
}
