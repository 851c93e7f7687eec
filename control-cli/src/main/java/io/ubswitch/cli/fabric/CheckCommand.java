package io.ubswitch.cli.fabric;

import static java.util.function.Predicate.not;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.fabric.Exchange;
import io.ubswitch.fabric.discovery.Fabric;
import io.ubswitch.fabric.discovery.Node;
import io.ubswitch.fabric.files.SwitchFiles;
import io.ubswitch.fabric.routing.FabricCheck;
import io.ubswitch.fabric.routing.RoutingEngine;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.shell.LiveFabric;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Routes;
import io.ubswitch.lab.read.Overrides;
import io.ubswitch.lab.read.Plans;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ubswitch fabric check}. */
@Command(
        name = "check",
        description =
                "Proves from the routes that every host reaches every other, that no route loops,"
                    + " and that credits cannot deadlock; or prints a counter-example and exits 1."
                    + " With no lab and no configs, it reads the live fabric.",
        sortOptions = false,
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch fabric check",
            "  ubswitch fabric check ring:6 --routing min-hop",
            "  ubswitch fabric check --configs leaf1.yaml leaf2.yaml spine.yaml"
        })
final class CheckCommand implements Callable<Integer> {
    @Spec private CommandSpec command;

    @Parameters(
            arity = "0..1",
            paramLabel = "LAB",
            description = "A lab's YAML file, scenario folder or generator, as for 'lab run'.")
    private @Nullable String lab;

    @Option(
            names = "--configs",
            arity = "1..*",
            paramLabel = "FILE",
            description = "The config files of the fabric's switches.")
    private List<Path> configs = new ArrayList<>();

    @Option(
            names = "--routing",
            paramLabel = "ENGINE",
            description =
                    "Checks the routes that this engine would make instead: min-hop, up-down,"
                            + " fat-tree, dimension-order or layered.")
    private @Nullable String routing;

    @Mixin private Printer printer;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (lab != null && !configs.isEmpty()) {
            throw new ParameterException(command.commandLine(), "give either a lab or --configs");
        }
        RoutingEngine engine = routing == null ? null : engineNamed(routing);
        CheckReport report;
        try {
            if (lab != null) {
                report = checkLab(Plans.read(lab, Overrides.NONE), engine);
            } else {
                report = configs.isEmpty() ? checkLive(engine) : checkConfigs(engine);
            }
        } catch (IllegalArgumentException e) {
            throw new CommandException(Syndrome.CONFIG_INVALID, String.valueOf(e.getMessage()), e);
        }
        printer.print(report.toJson(), report::toText);
        if (!report.findings().isSound()) {
            throw new CommandException(Syndrome.FABRIC_UNSOUND, "the routes fail the check");
        }
        return ExitCode.OK;
    }

    private RoutingEngine engineNamed(String name) {
        try {
            return RoutingEngine.named(name);
        } catch (InvalidValueException e) {
            throw new ParameterException(command.commandLine(), "--routing: " + e.getMessage(), e);
        }
    }

    private static CheckReport checkLab(Plan plan, @Nullable RoutingEngine engine) {
        Tables tables =
                engine == null ? Routes.of(plan) : engine.route(Routes.topologyOf(plan, Set.of()));
        return check(tables, null, (_, port) -> port.toString());
    }

    private CheckReport checkConfigs(@Nullable RoutingEngine engine) throws CommandException {
        List<SwitchConfig> switches = new ArrayList<>();
        for (Path file : configs) {
            try {
                switches.add(ConfigReader.read(file));
            } catch (ConfigException e) {
                throw new CommandException(
                        Syndrome.CONFIG_INVALID, String.valueOf(e.getMessage()), e);
            }
        }
        return check(
                SwitchFiles.tablesOf(switches),
                engine == null ? engineOfManager(switches) : engine,
                (node, port) ->
                        node < switches.size()
                                ? switches.get(node).ports().get(port).name()
                                : port.toString());
    }

    /** Files with ports only are checked as their manager would route them. */
    private static @Nullable RoutingEngine engineOfManager(List<SwitchConfig> switches) {
        return switches.stream()
                .flatMap(config -> config.fabric().manager().stream())
                .findFirst()
                .filter(_ -> switches.stream().allMatch(config -> config.routes().isEmpty()))
                .map(manager -> RoutingEngine.named(manager.engine()))
                .orElse(null);
    }

    private CheckReport checkLive(@Nullable RoutingEngine engine)
            throws IOException, InterruptedException {
        try (ControlClient daemon = DaemonCommand.connect(command)) {
            LiveFabric live = LiveFabric.survey(Exchange.through(daemon));
            Map<Node, String> unchecked = uncheckedIn(live.fabric());
            List<Node> nodes =
                    live.fabric().nodes().stream().filter(not(unchecked::containsKey)).toList();
            return check(live.readTables(nodes), engine, live.readPortNames(nodes))
                    .leavingOut(unchecked);
        }
    }

    /** A switch that is not admitted stays in, since static routes may lead through it. */
    private static Map<Node, String> uncheckedIn(Fabric fabric) {
        Map<Node, String> reasons = new LinkedHashMap<>();
        for (Node node : fabric.nodes()) {
            if (!node.answers()) {
                reasons.put(node, Listing.label(node.trouble()));
            }
        }
        for (Node node : fabric.strangers()) {
            if (!node.isSwitch()) {
                reasons.put(node, Listing.label(Node.Trouble.NOT_ADMITTED));
            }
        }
        return reasons;
    }

    private static CheckReport check(
            Tables given,
            @Nullable RoutingEngine engine,
            BiFunction<Integer, Integer, String> portNames) {
        Tables tables = engine == null ? given : engine.route(given.topology());
        return new CheckReport(tables.topology(), portNames, FabricCheck.of(tables), Map.of());
    }
}
