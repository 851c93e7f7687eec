package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of every command that makes a commit, and the printing of its result. */
public final class Changes {
    @Spec private CommandSpec spec;
    @Mixin private Printer printer;

    @Option(names = "--dry-run", description = "Checks the change and shows it, but makes none.")
    private boolean isDryRun;

    @Option(
            names = "--confirm-within",
            paramLabel = "TIME",
            description =
                    "Undoes the change unless 'ubswitch config confirm' comes in this time; 1s to"
                            + " 1h.")
    private @Nullable String confirmWithin;

    @Option(names = "--comment", paramLabel = "TEXT", description = "A note for the history.")
    private @Nullable String comment;

    public boolean isDryRun() {
        return isDryRun;
    }

    /** Makes the edits as one commit, and prints the result. */
    public void commit(ControlClient daemon, List<? extends Edit> edits) throws IOException {
        send(daemon, Request.COMMIT, ControlClient.editsAsArguments(edits));
    }

    /** Throws what {@link #commit} would, and neither changes nor prints anything. */
    public void check(ControlClient daemon, List<? extends Edit> edits) throws IOException {
        Map<String, Object> arguments = ControlClient.editsAsArguments(edits);
        arguments.put("dry_run", true);
        daemon.call(Request.COMMIT, arguments);
    }

    void send(ControlClient daemon, Request request, Map<String, Object> own) throws IOException {
        Map<String, Object> arguments =
                DaemonCommand.given(
                        "dry_run", isDryRun, "confirm_within", confirmWithin, "comment", comment);
        arguments.putAll(own);
        JsonObject outcome = daemon.call(request, arguments);
        printer.print(outcome.members(), () -> lines(outcome) + verdict(outcome));
        if (!printer.isJson()) {
            printNotes(outcome, spec.commandLine().getErr());
        }
    }

    static String lines(JsonObject outcome) {
        var text = new StringBuilder();
        List<String> diff = outcome.texts("diff");
        diff.forEach(line -> text.append(line).append('\n'));
        if (outcome.number("changes") > diff.size()) {
            text.append("and ").append(outcome.number("changes") - diff.size()).append(" more\n");
        }
        return text.toString();
    }

    static void printNotes(JsonObject outcome, PrintWriter err) {
        outcome.texts("notes").forEach(note -> err.println("ubswitch: note: " + note));
    }

    private String verdict(JsonObject outcome) {
        if (!outcome.has("commit")) {
            return outcome.number("changes") == 0
                    ? "nothing to change\n"
                    : "dry run: nothing was changed\n";
        }
        String commit = "commit " + outcome.number("commit");
        return outcome.has("confirm_within_s")
                ? "%s is undone in %d s, unless you run 'ubswitch config confirm'\n"
                        .formatted(commit, outcome.number("confirm_within_s"))
                : commit + "\n";
    }
}
