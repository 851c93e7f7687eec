package io.ubswitch.cli.lab;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Workload;
import io.ubswitch.lab.read.Overrides;
import io.ubswitch.lab.read.PlanException;
import io.ubswitch.lab.read.Plans;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The lab that a command is about, and the options that change it. */
public final class LabSource {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Parameters(
            index = "0",
            paramLabel = "LAB",
            description =
                    "A YAML file, the folder of an ns-3-UB scenario, or a generator: line:4,"
                            + " ring:6, leaf-spine:4x2, fat-tree:4, mesh:4x4, torus:4x4 or"
                            + " full-mesh:4x4. Add ',hosts=N' for N hosts on each switch or leaf.")
    private String lab = "";

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            description = "The rate of every link, such as 100gbit.")
    private @Nullable String rate;

    @Option(
            names = "--delay",
            paramLabel = "TIME",
            description = "The delay of every link, such as 500ns.")
    private @Nullable String delay;

    @Option(
            names = "--routing",
            paramLabel = "ENGINE",
            description =
                    "min-hop, up-down, fat-tree, dimension-order or layered, in place of the lab's"
                            + " own routes.")
    private @Nullable String routing;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Changes a setting, such as congestion=caqm, spray=true or seed=7.")
    private Map<String, String> settings = new LinkedHashMap<>();

    /** The arguments are the texts of {@code --workload} and {@code --size}, if they were given. */
    Plan read(@Nullable String workload, @Nullable String size) throws PlanException {
        Settings changes =
                parse("--routing", routing, text -> Settings.USUAL.withText(Settings.ROUTING, text))
                        .orElse(Settings.USUAL);
        for (Map.Entry<String, String> entry : settings.entrySet()) {
            Settings.Key<?> key = parse("--set", entry.getKey(), Settings::keyNamed).orElseThrow();
            changes =
                    changes.with(
                            parse(
                                            "--set " + key.name(),
                                            entry.getValue(),
                                            text -> Settings.USUAL.withText(key, text))
                                    .orElseThrow());
        }
        return Plans.read(
                lab,
                new Overrides(
                        parse("--rate", rate, Amounts::rate),
                        parse("--delay", delay, Amounts::delay),
                        parse(
                                "--workload",
                                workload,
                                text -> Amounts.choice(text, Workload.Pattern.class)),
                        parse("--size", size, Amounts::size),
                        changes));
    }

    private <T> Optional<T> parse(
            String option, @Nullable String text, Function<String, T> parser) {
        try {
            return Optional.ofNullable(text).map(String::strip).map(parser);
        } catch (InvalidValueException e) {
            throw new ParameterException(command.commandLine(), option + ": " + e.getMessage(), e);
        }
    }
}
