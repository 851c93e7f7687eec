package io.ubswitch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What every command must offer, so that a new one cannot leave it out. */
class HelpTest {
    private static final Set<String> SHELL_OPERATORS = Set.of("|", ">", ">>", "<", "&", "&&", ";");

    /** Their output is a script. */
    private static final Set<String> WITHOUT_JSON =
            Set.of("ubswitch completion bash", "ubswitch completion zsh");

    private static List<CommandSpec> commands(CommandLine parent) {
        List<CommandSpec> all = new ArrayList<>();
        for (CommandLine child : parent.getSubcommands().values()) {
            CommandSpec spec = child.getCommandSpec();
            if (!spec.helpCommand() && !spec.usageMessage().hidden()) {
                all.add(spec);
                all.addAll(commands(child));
            }
        }
        return all;
    }

    /** The arguments of each ubswitch in the footer. Three blanks start a remark. */
    private static List<List<String>> examples(CommandSpec command) {
        String footer = String.join("\n", command.usageMessage().footer()).formatted();
        List<List<String>> examples = new ArrayList<>();
        for (String line : footer.replace("\\\n", " ").replaceAll(" +--", " --").lines().toList()) {
            int start = line.indexOf("ubswitch ");
            if (start >= 0) {
                String text = line.substring(start).split("   |\\)$", 2)[0];
                examples.add(
                        ShellWords.split(text).stream()
                                .skip(1)
                                .takeWhile(word -> !SHELL_OPERATORS.contains(word))
                                .toList());
            }
        }
        return examples;
    }

    /** An example may export a variable that stands in for an option. */
    private static String exported(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option)) {
            return null;
        }
        String variable = "UBSWITCH_" + option.longestName().substring(2).toUpperCase(Locale.ROOT);
        Matcher export =
                Pattern.compile("export .*" + variable + "=(\\w+)")
                        .matcher(option.command().usageMessage().footerHeading());
        return export.find() ? export.group(1) : null;
    }

    @Test
    void everyCommandIsDescribedAndHasAnExampleThatParses() {
        CommandLine root = Main.commandLine().setDefaultValueProvider(HelpTest::exported);
        var softly = new SoftAssertions();
        for (CommandSpec command : commands(root)) {
            String name = command.qualifiedName();
            softly.assertThat(command.usageMessage().description())
                    .as(name)
                    .isNotEmpty()
                    .isNotEqualTo(command.parent().usageMessage().description());
            softly.assertThat(command.args())
                    .as(name)
                    .allMatch(argument -> argument.hidden() || argument.description().length > 0);
            List<String> reached = new ArrayList<>();
            for (List<String> words : examples(command)) {
                softly.assertThatCode(
                                () ->
                                        root.parseArgs(words.toArray(String[]::new))
                                                .asCommandLineList()
                                                .forEach(
                                                        each ->
                                                                reached.add(
                                                                        each.getCommandSpec()
                                                                                .qualifiedName())))
                        .as("%s", words)
                        .doesNotThrowAnyException();
            }
            softly.assertThat(reached).as("the examples of " + name).contains(name);
        }
        softly.assertAll();
    }

    @Test
    void everyCommandHasJson() {
        assertThat(commands(Main.commandLine()))
                .filteredOn(command -> command.subcommands().isEmpty())
                .filteredOn(command -> command.findOption("--json") == null)
                .extracting(CommandSpec::qualifiedName)
                .containsExactlyInAnyOrderElementsOf(WITHOUT_JSON);
    }

    @Test
    void helpIsTheSameWhenOnlyPartOfTheTreeIsBuilt() {
        CommandLine whole = Main.commandLine();

        assertThat(Result.execute("--help").out()).isEqualTo(whole.getUsageMessage());
        assertThat(Result.execute("port", "set", "--help").out())
                .contains("--mark-from=SIZE")
                .isEqualTo(
                        whole.getSubcommands()
                                .get("port")
                                .getSubcommands()
                                .get("set")
                                .getUsageMessage());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    prot list | ubswitch port
                    show interfaces | ubswitch port show
                    add-port b | ubswitch port add
                    route remove 7 | ubswitch route del
                    route add 7 --vai a | --via
                    port set b --queue_limit=1M | --queue-limit
                    port set b -rate 1gbit | --rate
                    port set b rate=1gbit | --rate 1gbit
                    """)
    void aMistakeGetsASuggestion(String typed, String meant) {
        Result result = Result.execute(typed.split(" "));

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("Did you mean '" + meant);
    }
}
