package io.ubswitch.cli;

import static java.util.stream.Collectors.joining;

import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.cli.output.Table;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.status.Status;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ubswitch explain}. */
@Command(
        name = "explain",
        description = "Gives a syndrome's cause and remedy. Needs no daemon.",
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch explain 0x03010004",
            "  ubswitch explain token-value-mismatch",
            "  ubswitch explain no_route       a reason from 'stats' or the metrics",
            "  ubswitch explain ACK_TIMEOUT    all entries with this status"
        })
final class ExplainCommand implements Callable<Integer> {
    @Mixin private Printer printer;

    @Parameters(
            paramLabel = "CODE|NAME",
            description =
                    "A code in hex, a name, a drop reason, a status, an errno or a UB class."
                            + " Without one, all entries are listed.")
    private List<String> words = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        var catalogue = new Catalogue();
        String typed = String.join(" ", words);
        List<Syndrome> named = catalogue.named(typed);
        List<Syndrome> entries =
                words.isEmpty()
                        ? catalogue.all()
                        : named.isEmpty() ? catalogue.sharing(typed) : named;
        if (entries.isEmpty()) {
            throw unknown(typed, catalogue.suggestions(typed));
        }
        printer.print(
                entries.stream().map(entry -> toJson(entry, catalogue)).toList(),
                () ->
                        named.isEmpty() && entries.size() > 1
                                ? table(entries)
                                : entries.stream()
                                        .map(entry -> inFull(entry, catalogue))
                                        .collect(joining("\n")));
        return ExitCode.OK;
    }

    private static CommandException unknown(String typed, List<String> suggestions) {
        String fix =
                suggestions.isEmpty()
                        ? "'ubswitch explain' lists them all"
                        : "did you mean " + String.join(" or ", suggestions) + "?";
        return new CommandException(
                Syndrome.SYNDROME_UNKNOWN,
                "no syndrome matches " + Values.quote(typed) + "; " + fix);
    }

    private static String table(List<Syndrome> entries) {
        var table = new Table("CODE", "NAME", "STATUS", "ERRNO", "CAUSE");
        for (Syndrome entry : entries) {
            table.row(
                    entry.codeText(),
                    entry,
                    entry.status(),
                    entry.status().errnoName(),
                    entry.cause());
        }
        return table.toString();
    }

    private static String inFull(Syndrome entry, Catalogue catalogue) {
        Status status = entry.status();
        return entry
                + " ("
                + entry.codeText()
                + ")\n"
                + line(
                        "Status",
                        status + ", errno " + status.errnoName() + " (" + status.errno() + ")")
                + entry.ubClass().map(name -> line("UB class", name)).orElse("")
                + catalogue.reasonOf(entry).map(reason -> line("Counted as", reason)).orElse("")
                + line("Detected by", "the " + label(entry.detectedBy()))
                + line("Behaviour", entry.behaviour().description())
                + line(
                        "Took effect",
                        entry.mayHaveTakenEffect() ? "possibly, in whole or in part" : "no")
                + line(
                        "Retry",
                        entry.isRetrySafe() ? "can succeed, and does no harm" : "not as it is")
                + line("Cause", entry.cause())
                + line("Remedy", entry.remedy());
    }

    private static String line(String heading, String text) {
        return "  %-13s%s\n".formatted(heading + ":", text);
    }

    private static Map<String, Object> toJson(Syndrome entry, Catalogue catalogue) {
        Map<String, Object> json = Syndromes.toJson(entry);
        entry.ubClass().ifPresent(name -> json.put("ub_class", name));
        catalogue.reasonOf(entry).ifPresent(reason -> json.put("reason", reason));
        json.putAll(
                Json.object(
                        "errno", entry.status().errno(),
                        "errno_name", entry.status().errnoName(),
                        "detected_by", label(entry.detectedBy()),
                        "behaviour", label(entry.behaviour()),
                        "may_have_taken_effect", entry.mayHaveTakenEffect(),
                        "retry_safe", entry.isRetrySafe(),
                        "cause", entry.cause(),
                        "remedy", entry.remedy()));
        return json;
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
