package io.ubswitch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Tells of a failed command on standard error, and chooses its exit code. */
final class Failures {
    private static final int NOBODY_THERE = 3;

    private Failures() {}

    /**
     * The message of an {@link IOException} is meant for the user. Commands read a reply's members
     * as they need them, so a malformed one ends here too. Anything else is a bug.
     */
    static int report(Exception error, CommandLine command, ParseResult parsed) throws Exception {
        CommandException failure =
                switch (error) {
                    case IOException known -> CommandException.of(known, Syndrome.COMMAND_FAILED);
                    case Json.MalformedException wrong -> notUnderstood(wrong);
                    default -> throw error;
                };
        command.getErr()
                .println(
                        wantsJson(parsed.originalArgs())
                                ? json(failure)
                                : "ubswitch: "
                                        + failure.getMessage()
                                        + "\n"
                                        + Syndromes.pointer(failure.syndrome()));
        return switch (failure.syndrome()) {
            case DAEMON_NOT_RUNNING, HOST_NOT_FOUND, ENDPOINT_NOT_FOUND, LAB_NOT_FOUND ->
                    NOBODY_THERE;
            case DAEMON_AMBIGUOUS, LAB_AMBIGUOUS -> ExitCode.USAGE;
            default -> ExitCode.SOFTWARE;
        };
    }

    private static CommandException notUnderstood(Json.MalformedException cause) {
        return new CommandException(
                Syndrome.DAEMON_NOT_UNDERSTOOD,
                "cannot understand the answer (%s); use the ubswitch that came with the program that gave it"
                        .formatted(cause.getMessage()),
                cause);
    }

    static int reportUsage(ParameterException error, String[] args) {
        CommandLine command = error.getCommandLine();
        PrintWriter err = command.getErr();
        String message = Suggestions.explain(error);
        if (wantsJson(List.of(args))) {
            err.println(json(new CommandException(Syndrome.USAGE_INVALID, message)));
            return ExitCode.USAGE;
        }
        err.println(message);
        if (!Suggestions.hasGuess(message)) {
            CommandLine.Help help = command.getHelp();
            err.print(help.fullSynopsis() + help.commandList());
        }
        err.println(
                "  "
                        + names(Syndrome.USAGE_INVALID)
                        + "; see '"
                        + command.getCommandSpec().qualifiedName()
                        + " --help'");
        return ExitCode.USAGE;
    }

    private static String names(Syndrome syndrome) {
        return "status " + syndrome.status() + ", syndrome " + syndrome;
    }

    /** Read from the words themselves, since a usage error can stop the parser before the flag. */
    private static boolean wantsJson(List<String> args) {
        return args.stream().takeWhile(word -> !word.equals("--")).anyMatch("--json"::equals);
    }

    private static String json(CommandException failure) {
        return new String(Json.toBytes(failure.toJson()), UTF_8);
    }
}
