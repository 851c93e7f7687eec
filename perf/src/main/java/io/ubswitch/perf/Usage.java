package io.ubswitch.perf;

import io.ubswitch.config.Values;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line. */
final class Usage {
    /** The flags of perftest that have another name here, as they have in urma_perftest. */
    private static final Map<String, String> RENAMED =
            Map.of(
                    "-b", "-B",
                    "--bidirectional", "-B",
                    "-q", "-J",
                    "--qp", "-J",
                    "-t", "-T",
                    "--tx-depth", "-T",
                    "--cq-mod", "-Q",
                    "--events", "-e",
                    "-d", "--via",
                    "--out_json", "--json");

    private Usage() {}

    static int report(ParameterException error, String[] args) {
        CommandLine command = error.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("ubperf: " + explain(error));
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    static String nameATest(CommandLine root) {
        return root.getSubcommands().values().stream()
                .filter(test -> !test.getCommandSpec().usageMessage().hidden())
                .map(CommandLine::getCommandName)
                .collect(Collectors.joining(", ", "name a test first: ", ""));
    }

    private static String explain(ParameterException error) {
        if (!(error instanceof UnmatchedArgumentException unmatched)
                || unmatched.getUnmatched().isEmpty()) {
            return String.valueOf(error.getMessage());
        }
        CommandLine command = error.getCommandLine();
        String word = unmatched.getUnmatched().getFirst();
        if (command.getParent() == null) {
            return Values.quote(word) + " is not a test; " + nameATest(command);
        } else if (!unmatched.isUnknownOption()) {
            return Values.quote(word) + " is one argument too many";
        }
        String problem = Values.quote(word) + " is not a flag of " + command.getCommandName();
        String ours = RENAMED.get(word.split("=", 2)[0]);
        if (ours != null && command.getCommandSpec().findOption(ours) != null) {
            return problem + "; use " + ours;
        }
        List<String> similar = word.startsWith("--") ? unmatched.getSuggestions() : List.of();
        return similar.isEmpty()
                ? problem
                : problem + "; did you mean " + String.join(" or ", similar) + "?";
    }
}
