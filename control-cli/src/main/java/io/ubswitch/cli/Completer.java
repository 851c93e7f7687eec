package io.ubswitch.cli;

import io.ubswitch.cli.command.Subcommands;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Finds what the last word of an unfinished command line could be. */
final class Completer {
    private CommandSpec command;
    private @Nullable OptionSpec awaitingValue;
    private int positionals;

    private Completer(CommandSpec root) {
        command = root;
    }

    /** {@code portNames} is asked only where a port is wanted. */
    static List<String> complete(
            CommandSpec root, List<String> words, Supplier<List<String>> portNames) {
        var completer = new Completer(root);
        words.subList(0, words.size() - 1).forEach(completer::pass);
        String last = words.getLast();
        // An option's value may follow '=', and a list's item a comma.
        int equals = last.startsWith("--") ? last.indexOf('=') : -1;
        if (equals >= 0) {
            completer.pass(last.substring(0, equals));
        }
        int start = Math.max(equals, last.lastIndexOf(',')) + 1;
        String stem = last.substring(start);
        return completer.candidates(stem, portNames).stream()
                .filter(candidate -> candidate.startsWith(stem))
                .map(candidate -> last.substring(0, start) + candidate)
                .toList();
    }

    private void pass(String word) {
        CommandLine subcommand = command.subcommands().get(word);
        if (awaitingValue != null) {
            awaitingValue = null;
        } else if (word.startsWith("-") && word.length() > 1) {
            OptionSpec option = command.optionsMap().get(word);
            awaitingValue = option != null && option.arity().min() > 0 ? option : null;
        } else if (subcommand != null) {
            command = subcommand.getCommandSpec();
        } else {
            positionals++;
        }
    }

    private List<String> candidates(String stem, Supplier<List<String>> portNames) {
        if (awaitingValue != null) {
            return values(awaitingValue, portNames);
        }
        if (stem.startsWith("-")) {
            return command.options().stream()
                    .filter(option -> !option.hidden())
                    .map(OptionSpec::longestName)
                    .toList();
        }
        List<String> candidates = new ArrayList<>();
        CommandSpec parent = command.helpCommand() ? command.parent() : command;
        Subcommands.listed(parent).forEach(child -> candidates.add(child.name()));
        command.positionalParameters().stream()
                .filter(parameter -> parameter.index().contains(positionals))
                .forEach(parameter -> candidates.addAll(values(parameter, portNames)));
        return candidates;
    }

    /** A label of PORT means the switch's ports, and one with bars lists its own choices. */
    private static List<String> values(ArgSpec argument, Supplier<List<String>> portNames) {
        List<String> values = new ArrayList<>();
        String label = argument.paramLabel();
        if (argument.completionCandidates() != null) {
            argument.completionCandidates().forEach(values::add);
        } else if (label.equals("PORT")) {
            values.addAll(portNames.get());
        } else if (label.matches("[a-z-]+(\\|[a-z-]+)+")) {
            values.addAll(List.of(label.split("\\|")));
        }
        return values;
    }
}
