package io.ubswitch.cli;

import io.ubswitch.config.Fault;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.config.edit.Edit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The edits that the lines of a batch ask for, read by the very commands that they name. */
final class BatchFile {
    static final int MAX_COMMANDS = 1_000_000;

    private static final List<Class<?>> GROUPS =
            List.of(
                    PortCommand.class,
                    RouteCommand.class,
                    PartitionCommand.class,
                    FaultCommand.class,
                    SwitchCommand.class);

    /** These say how to commit, or where, which is one choice for all lines. */
    private static final Set<String> OPTIONS_OF_THE_BATCH =
            Set.of(
                    "--run-dir",
                    "--dry-run",
                    "--confirm-within",
                    "--comment",
                    "--json",
                    "--timeout");

    private final CommandLine root = Main.commandLine(List.of(), GROUPS);
    private final Map<CommandLine, CommandLine> parsers = new HashMap<>();
    private final List<Edit> edits = new ArrayList<>();
    private final List<Integer> lines = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();

    private BatchFile() {}

    static BatchFile parse(String text) {
        var batch = new BatchFile();
        int number = 0;
        for (Iterator<String> each = text.lines().iterator(); each.hasNext(); ) {
            int first = ++number;
            var command = new StringBuilder();
            String line = each.next();
            for (; ShellWords.isContinued(line) && each.hasNext(); number++) {
                command.append(line, 0, line.lastIndexOf('\\'));
                line = each.next();
            }
            batch.read(first, command.append(line).toString());
            if (batch.faults.size() >= Fault.MAX_REPORTED) {
                batch.faults.add(Fault.TOO_MANY);
                break;
            } else if (batch.edits.size() > MAX_COMMANDS) {
                batch.edits.clear();
                batch.faults.add(
                        new Fault(
                                first, "a batch may have " + MAX_COMMANDS + " commands; split it"));
                break;
            }
        }
        return batch;
    }

    List<Edit> edits() {
        return edits;
    }

    /** Those of the lines that are not commands. Only the daemon can find the others. */
    List<Fault> faults() {
        return faults;
    }

    /** Gives a fault that the daemon found the line of its edit. */
    Fault locate(Fault ofEdit) {
        return ofEdit.line() == 0
                ? ofEdit
                : new Fault(lines.get(ofEdit.line() - 1), ofEdit.message());
    }

    private void read(int line, String text) {
        try {
            List<String> words = ShellWords.split(text);
            if (!words.isEmpty()) {
                edits.add(edit(words));
                lines.add(line);
            }
        } catch (ParameterException e) {
            faults.add(new Fault(line, Suggestions.explain(e)));
        } catch (InvalidValueException e) {
            faults.add(new Fault(line, String.valueOf(e.getMessage())));
        }
    }

    private Edit edit(List<String> words) {
        for (String word : words) {
            if (word.indexOf(0xFFFD) >= 0) {
                throw new InvalidValueException(
                        word, "has bytes that are not UTF-8; save the file as UTF-8");
            }
        }
        CommandLine command = root;
        int next = words.getFirst().equals(root.getCommandName()) ? 1 : 0;
        for (; next < words.size(); next++) {
            CommandLine below =
                    command.getCommandSpec()
                            .subcommands()
                            .get(words.get(next).toLowerCase(Locale.ROOT));
            if (below == null) {
                break;
            }
            command = below;
        }
        if (!(command.getCommand() instanceof EditCommand)) {
            throw notAnEdit(command, words, next);
        }
        String[] arguments = words.subList(next, words.size()).toArray(String[]::new);
        CommandLine parser = parsers.computeIfAbsent(command, BatchFile::detached);
        for (OptionSpec option : parser.parseArgs(arguments).matchedOptions()) {
            refuseOptionOfTheBatch(option.longestName());
        }
        return parser.<EditCommand>getCommand().edit();
    }

    /** Without the commands above it or the variables of its help, which slow every parse. */
    private static CommandLine detached(CommandLine command) {
        CommandSpec spec = CommandSpec.forAnnotatedObject(command.getCommand().getClass());
        if (spec.modelTransformer() instanceof KeyOptions keys) {
            spec.modelTransformer(keys::withoutHeadings);
        }
        return new CommandLine(spec).setExpandAtFiles(false).setInterpolateVariables(false);
    }

    private static void refuseOptionOfTheBatch(String name) {
        if (OPTIONS_OF_THE_BATCH.contains(name)) {
            throw new InvalidValueException(
                    name, "cannot apply to one line, since a batch is one commit; remove it");
        }
    }

    private static InvalidValueException notAnEdit(
            CommandLine command, List<String> words, int next) {
        List<String> rest = words.subList(next, words.size());
        rest.stream().limit(1).forEach(BatchFile::refuseOptionOfTheBatch);
        String fix =
                Suggestions.command(rest, command.getCommandSpec())
                        .map(meant -> "did you mean '" + meant + "'?")
                        .orElse(
                                "a batch holds the commands that change a port, route, partition,"
                                        + " fault or the switch");
        return new InvalidValueException(
                Values.quote(String.join(" ", words.subList(0, Math.min(words.size(), next + 1))))
                        + " is not a change; "
                        + fix);
    }
}
