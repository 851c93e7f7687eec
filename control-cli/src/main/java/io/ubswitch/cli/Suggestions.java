package io.ubswitch.cli;

import io.ubswitch.config.Key;
import io.ubswitch.config.Keys;
import io.ubswitch.config.Spelling;
import io.ubswitch.config.Values;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what a word that a command does not know was probably meant to be. */
final class Suggestions {
    /** What other switches call the same thing. */
    private static final List<Set<String>> SYNONYMS =
            List.of(
                    Set.of("del", "delete", "remove", "rm", "clear"),
                    Set.of("list", "ls", "show", "get"),
                    Set.of("add", "create", "new"),
                    Set.of("set", "change", "modify", "mod"),
                    Set.of("enable", "up", "undrain"),
                    Set.of("disable", "down", "shutdown"),
                    Set.of("port", "interface", "link"),
                    Set.of("partition", "npi", "vlan"),
                    Set.of("switch", "system", "log", "log-level"));

    private static final String GUESS = ". Did you mean '";

    private Suggestions() {}

    /** The error's message, with a guess at what was meant if there is one. */
    static String explain(ParameterException error) {
        CommandLine command = error.getCommandLine();
        // A mistyped option that is required is reported as missing, which hides the mistake.
        List<String> unknown =
                error instanceof UnmatchedArgumentException unmatched
                        ? unmatched.getUnmatched()
                        : command.getUnmatchedArguments();
        if (unknown.isEmpty()) {
            return String.valueOf(error.getMessage());
        }
        CommandSpec spec = command.getCommandSpec();
        String word = unknown.getFirst();
        if (spec.userObject() instanceof SwitchCommand.SetKeys && isReadAtStart(word)) {
            return Values.quote(word) + " " + Keys.ONLY_AT_START;
        } else if (word.startsWith("-") && word.length() > 1) {
            return "Unknown option: " + Values.quote(word) + guess(option(word, spec));
        } else if (spec.subcommands().isEmpty()) {
            return "Unexpected argument: " + Values.quote(word) + guess(keyAsOption(word, spec));
        }
        return "Unknown command: " + Values.quote(word) + guess(command(unknown, spec));
    }

    private static boolean isReadAtStart(String option) {
        return Keys.AT_START.stream().anyMatch(key -> option.matches("--" + key.name() + "(=.*)?"));
    }

    static boolean hasGuess(String message) {
        return message.contains(GUESS);
    }

    private static String guess(Optional<String> meant) {
        return meant.map(words -> GUESS + words + "'?").orElse("");
    }

    private static Optional<String> option(String word, CommandSpec command) {
        List<String> names =
                command.options().stream()
                        .filter(option -> !option.hidden())
                        .map(option -> option.longestName().replaceFirst("^-+", ""))
                        .toList();
        return closest(word.replaceFirst("^-+", "").split("=", 2)[0], names)
                .map(name -> command.findOption(name).longestName());
    }

    /** Open vSwitch has {@code key=value}, and Junos has {@code key value}. */
    private static Optional<String> keyAsOption(String word, CommandSpec command) {
        String[] sides = word.split("=", 2);
        String name = "--" + Key.normalise(sides[0]);
        return Optional.of(sides.length == 1 ? name : name + " " + sides[1])
                .filter(_ -> command.optionsMap().containsKey(name));
    }

    /** The command below {@code parent} that the words were meant to name. */
    static Optional<String> command(List<String> words, CommandSpec parent) {
        if (words.isEmpty()) {
            return Optional.empty();
        }
        return verbFirst(words, parent)
                .or(() -> child(words.getFirst(), parent))
                .map(CommandSpec::qualifiedName);
    }

    /** Open vSwitch has {@code add-port}, and Junos has {@code show route}. */
    private static Optional<CommandSpec> verbFirst(List<String> words, CommandSpec parent) {
        String[] parts = String.join("-", words).split("-", 3);
        return parts.length < 2
                ? Optional.empty()
                : child(parts[1], parent).flatMap(noun -> child(parts[0], noun));
    }

    private static Optional<CommandSpec> child(String word, CommandSpec parent) {
        return closest(word, parent.subcommands().keySet())
                .map(name -> parent.subcommands().get(name))
                .map(CommandLine::getCommandSpec);
    }

    private static Optional<String> closest(String typed, Collection<String> names) {
        String word = typed.toLowerCase(Locale.ROOT);
        return Spelling.closest(word, names)
                .or(() -> names.stream().filter(name -> areSynonyms(word, name)).findFirst())
                .or(
                        () ->
                                names.stream()
                                        .filter(name -> word.length() > 1 && name.startsWith(word))
                                        .findFirst());
    }

    private static boolean areSynonyms(String word, String name) {
        String singular = word.replaceFirst("s$", "");
        return SYNONYMS.stream()
                .anyMatch(
                        set ->
                                set.contains(name)
                                        && (set.contains(word) || set.contains(singular)));
    }
}
