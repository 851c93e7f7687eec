package io.ubswitch.deploy.promises;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.lab.read.Plans;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** Holds the product to the listings in deploy/promises; see docs/compatibility.md. */
class PromisesTest {
    private static final List<Class<?>> API = JavaApi.types();

    private interface Reader {
        void parse(String text, String source) throws Exception;
    }

    @Test
    void javaApi() throws IOException {
        Listing.named("java-api.txt").check(signatures().map(JavaApi::shorten).toList());
    }

    @Test
    void noPublicSignatureMentionsAnInternalType() {
        assertThat(signatures().filter(line -> !JavaApi.strangers(line, API).isEmpty())).isEmpty();
        assertThat(
                        JavaApi.signatures(Plans.class).stream()
                                .flatMap(line -> JavaApi.strangers(line, API).stream()))
                .as("what the check finds in an internal class")
                .contains("io.ubswitch.lab.plan.Plan");
    }

    @Test
    void commandsAndFlags() throws IOException {
        List<String> lines = new ArrayList<>();
        list(io.ubswitch.cli.Main.commandLine().getCommandSpec(), lines);
        list(io.ubswitch.perf.Main.commandLine().getCommandSpec(), lines);
        list(
                new CommandLine(io.ubswitch.daemon.Main.class, new WithoutArguments())
                        .getCommandSpec(),
                lines);
        Listing.named("commands.txt").check(lines);
    }

    @Test
    void configKeys() throws IOException {
        Stream<String> config =
                keys(
                        "config",
                        ConfigReader::parse,
                        "name: s",
                        "",
                        "ports[]",
                        "ports[].faults",
                        "routes[]",
                        "fabric-manager",
                        "fabric-manager.nodes[]");
        Stream<String> lab =
                keys(
                        "lab",
                        Plans::parse,
                        "topology: line:2",
                        "",
                        "settings",
                        "links[]",
                        "routes[]",
                        "workload",
                        "tasks[]",
                        "events[]",
                        "faults[]");
        Listing.named("config-keys.txt").check(Stream.concat(config, lab).toList());
    }

    /** The tests of the daemon's and the endpoints' metrics hold that page to what is served. */
    @Test
    void metrics() throws IOException {
        List<String> lines = new ArrayList<>();
        for (String row : Files.readAllLines(Listing.DIRECTORY.resolve("../../docs/metrics.md"))) {
            if (row.startsWith("| `ubswitch_")) {
                String[] cells = row.replace("`", "").split("\\|");
                String labels = cells.length > 3 ? cells[2].strip() : "";
                Stream.of(cells[1].split(","))
                        .forEach(name -> lines.add(name.strip() + "{" + labels + "}"));
            }
        }
        Listing.named("metrics.txt").check(lines);
    }

    @Test
    void regeneratingTakesAnAdditionButNeverARemoval(@TempDir Path directory) throws IOException {
        Path file = Files.write(directory.resolve("listing"), List.of("old"));

        assertThatThrownBy(() -> new Listing(file, false).check(List.of("old", "new")))
                .hasMessageContaining("regenerate");
        new Listing(file, true).check(List.of("old", "new"));
        assertThatThrownBy(() -> new Listing(file, true).check(List.of("new")))
                .hasMessageContaining("broken");

        assertThat(file).hasContent("new\nold");
    }

    private static Stream<String> signatures() {
        return API.stream().flatMap(type -> JavaApi.signatures(type).stream());
    }

    private static void list(CommandSpec command, List<String> lines) {
        if (command.usageMessage().hidden()) {
            return;
        }
        String name = command.qualifiedName();
        lines.add(name);
        for (OptionSpec option : command.options()) {
            if (!option.hidden()
                    && !option.inherited()
                    && !option.usageHelp()
                    && !option.versionHelp()) {
                Stream.of(option.names())
                        .forEach(flag -> lines.add(name + " " + flag + shape(option)));
            }
        }
        command.positionalParameters()
                .forEach(each -> lines.add(name + " argument " + each.index() + shape(each)));
        Stream.of(command.aliases()).forEach(alias -> lines.add(name + " is also " + alias));
        command.subcommands().values().forEach(below -> list(below.getCommandSpec(), lines));
    }

    private static String shape(ArgSpec argument) {
        // As declared, since a variable in the environment may stand in for a required option.
        boolean isRequired =
                argument.userObject() instanceof Field field
                                && field.isAnnotationPresent(Option.class)
                        ? field.getAnnotation(Option.class).required()
                        : argument.required();
        return (argument.arity().max() == 0 ? "" : " takes " + argument.arity())
                + (isRequired ? ", required" : "");
    }

    /** Asks the reader itself: its answer to an unknown key names those that it knows there. */
    private static Stream<String> keys(String kind, Reader reader, String least, String... places) {
        return Stream.of(places)
                .flatMap(
                        place -> {
                            String text = "qqqqqqqq: 1";
                            for (String step :
                                    Pattern.compile("\\.")
                                            .splitAsStream(place)
                                            .filter(each -> !each.isEmpty())
                                            .toList()
                                            .reversed()) {
                                text =
                                        (step.endsWith("[]") ? "%s: [{%s}]" : "%s: {%s}")
                                                .formatted(step.replace("[]", ""), text);
                            }
                            String file = least + "\n" + text;
                            String answer =
                                    catchThrowable(() -> reader.parse(file, kind)).getMessage();
                            var known =
                                    Pattern.compile("'qqqqqqqq'; the keys here are (.*)")
                                            .matcher(answer);
                            assertThat(known.find()).as(answer).isTrue();
                            return Stream.of(known.group(1).split(", "))
                                    .map(
                                            key ->
                                                    kind
                                                            + ": "
                                                            + (place.isEmpty()
                                                                    ? key
                                                                    : place + "." + key));
                        });
    }

    /** Makes the daemon's command without its signal handlers. */
    private static final class WithoutArguments implements CommandLine.IFactory {
        @Override
        public <K> K create(Class<K> type) throws Exception {
            if (type != io.ubswitch.daemon.Main.class) {
                return CommandLine.defaultFactory().create(type);
            }
            var constructor = type.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            return type.cast(constructor.newInstance(new Object[constructor.getParameterCount()]));
        }
    }
}
