package io.ubswitch.cli.manual;

import io.ubswitch.cli.command.Subcommands;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The man page of a command. Those below it are described there too, each under a heading. */
final class CommandPage {
    private static final int NO_WRAPPING = 1000;
    private static final int MAX_REPEATED_ARGUMENTS = 12;

    private final Roff page;

    /** The first command to have each list of arguments, which others refer to. */
    private final Map<List<String>, String> ownersByArguments = new HashMap<>();

    private CommandPage(Roff page) {
        this.page = page;
    }

    /** A page for a command and everything below it. */
    static Roff whole(CommandSpec command, int section, Roff.Edition edition) {
        CommandPage writer = start(command, section, edition);
        List<CommandSpec> below = descendants(command);
        if (!below.isEmpty()) {
            writer.page.heading("Commands");
            below.forEach(writer::subcommand);
        }
        writer.examples(command);
        return writer.page;
    }

    /** A page that only lists the commands below, since each has a page of its own. */
    static Roff index(CommandSpec command, Roff.Edition edition) {
        CommandPage writer = start(command, 1, edition);
        writer.page.heading("Commands");
        for (CommandSpec child : Subcommands.listed(command)) {
            writer.page.item(child.qualifiedName("-") + "(1)", "", description(child));
        }
        writer.examples(command);
        return writer.page;
    }

    private static List<CommandSpec> descendants(CommandSpec command) {
        List<CommandSpec> all = new ArrayList<>();
        for (CommandSpec child : Subcommands.listed(command)) {
            all.add(child);
            all.addAll(descendants(child));
        }
        return all;
    }

    private static CommandPage start(CommandSpec command, int section, Roff.Edition edition) {
        var writer =
                new CommandPage(
                        new Roff(command.qualifiedName("-"), section, summary(command), edition));
        writer.page.heading("Synopsis");
        writer.synopsis(command);
        writer.page.heading("Description");
        writer.page.paragraph(description(command));
        writer.page.heading("Options");
        writer.arguments(command, true);
        return writer;
    }

    private void subcommand(CommandSpec command) {
        page.subheading(command.qualifiedName());
        synopsis(command);
        page.paragraph(description(command));
        List<String> own = command.args().stream().map(CommandPage::identity).toList();
        String earlier = ownersByArguments.putIfAbsent(own, command.qualifiedName());
        if (earlier != null && own.size() > MAX_REPEATED_ARGUMENTS) {
            page.paragraph("It has the options of '" + earlier + "'.");
        } else {
            arguments(command, false);
        }
        if (!footer(command).isEmpty()) {
            page.paragraph("For example:");
            page.verbatim(footer(command));
        }
    }

    private static String identity(ArgSpec argument) {
        return argument + String.join(" ", argument.description());
    }

    private void synopsis(CommandSpec command) {
        command.usageMessage().width(NO_WRAPPING);
        var help = new Help(command, Help.defaultColorScheme(Help.Ansi.OFF));
        page.paragraph(help.synopsis(0).strip().replaceAll("\\s+", " "));
    }

    private void arguments(CommandSpec command, boolean withInherited) {
        Stream.<ArgSpec>concat(command.positionalParameters().stream(), command.options().stream())
                .filter(argument -> !argument.hidden())
                .filter(argument -> withInherited || !isCommon(argument))
                .forEach(this::argument);
    }

    private static boolean isCommon(ArgSpec argument) {
        return argument.inherited()
                || (argument instanceof OptionSpec option
                        && (option.usageHelp() || option.versionHelp()));
    }

    private void argument(ArgSpec argument) {
        String meaning = prose(String.join(" ", argument.description()));
        if (argument instanceof OptionSpec option) {
            String label = option.arity().max() == 0 ? "" : option.paramLabel();
            page.item(String.join(", ", option.names()), label, meaning);
        } else {
            page.item(argument.paramLabel(), "", meaning);
        }
    }

    private void examples(CommandSpec command) {
        if (!footer(command).isEmpty()) {
            page.heading("Examples");
            page.verbatim(footer(command));
        }
    }

    private static List<String> footer(CommandSpec command) {
        return (command.usageMessage().footerHeading().formatted()
                        + rendered(command.usageMessage().footer()))
                .lines()
                .map(line -> line.replaceFirst("^Examples?: ?", "  "))
                .filter(line -> !line.isBlank())
                .toList();
    }

    private static String description(CommandSpec command) {
        return prose(rendered(command.usageMessage().description()));
    }

    /** The first sentence, as whatis shows it. */
    private static String summary(CommandSpec command) {
        String sentence = description(command).split("\\.( |$)", 2)[0];
        return Character.toLowerCase(sentence.charAt(0)) + sentence.substring(1);
    }

    private static String prose(String markup) {
        return Help.Ansi.OFF.string(markup).strip().replaceAll("\\s+", " ");
    }

    /** Picocli's texts are format strings. */
    private static String rendered(String[] lines) {
        return String.join("\n", Arrays.stream(lines).map(String::format).toList());
    }
}
