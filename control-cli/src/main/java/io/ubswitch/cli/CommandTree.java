package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonFinder;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Builds only as much of the tree of commands as one command line can reach. Reading the
 * annotations of them all would take more time than a command has.
 */
final class CommandTree {
    private CommandTree() {}

    /** Adds the command that the words name, or all if they name none. */
    static void addFor(List<String> words, List<Class<?>> commands, CommandLine root) {
        List<String> rest = withoutRunDir(words);
        Class<?> named = rest.isEmpty() ? null : find(rest.getFirst(), commands);
        if (named != null) {
            root.addSubcommand(branch(named, rest.subList(1, rest.size())));
        } else if (rest.equals(List.of("--help")) || rest.equals(List.of("-h"))) {
            commands.forEach(command -> root.addSubcommand(new CommandLine(outline(command))));
        } else if (!rest.equals(List.of("--version"))) {
            commands.forEach(command -> root.addSubcommand(new CommandLine(command)));
        }
    }

    private static List<String> withoutRunDir(List<String> words) {
        if (!words.isEmpty() && words.getFirst().startsWith(DaemonFinder.OPTION)) {
            int length = words.getFirst().equals(DaemonFinder.OPTION) ? 2 : 1;
            return words.subList(Math.min(length, words.size()), words.size());
        }
        return words;
    }

    /** The classes whose names hint at the word are tried first, which spares the others. */
    private static @Nullable Class<?> find(String word, List<Class<?>> commands) {
        for (boolean isHinted : new boolean[] {true, false}) {
            for (Class<?> command : commands) {
                String hint = command.getSimpleName().toLowerCase(Locale.ROOT);
                if (hint.startsWith(word) == isHinted
                        && annotation(command).name().equals(word)
                        && !annotation(command).helpCommand()) {
                    return command;
                }
            }
        }
        return null;
    }

    private static CommandLine branch(Class<?> command, List<String> words) {
        // A command with fields may have options that those below it inherit.
        Class<?> below =
                words.isEmpty() || command.getDeclaredFields().length > 0
                        ? null
                        : find(words.getFirst(), List.of(annotation(command).subcommands()));
        return below == null
                ? new CommandLine(command)
                : new CommandLine(outline(command)).addSubcommand(new CommandLine(below));
    }

    private static CommandSpec outline(Class<?> command) {
        CommandSpec spec = CommandSpec.create().name(annotation(command).name());
        spec.usageMessage()
                .header(annotation(command).header())
                .description(annotation(command).description())
                .hidden(annotation(command).hidden());
        return spec;
    }

    private static Command annotation(Class<?> command) {
        return command.getAnnotation(Command.class);
    }
}
