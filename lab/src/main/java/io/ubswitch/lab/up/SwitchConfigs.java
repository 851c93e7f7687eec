package io.ubswitch.lab.up;

import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.Quantity;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.plan.Routes;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.up.Wiring.Box;
import io.ubswitch.lab.up.Wiring.End;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Writes the config files of a lab's switches. */
final class SwitchConfigs {
    /** The rest are for hosts, whose programs choose for themselves, or for the simulator. */
    private static final Set<Settings.Key<?>> APPLIED =
            Set.of(
                    Settings.ROUTING,
                    Settings.SCHEDULER,
                    Settings.WEIGHTS,
                    Settings.LANES,
                    Settings.ADAPTIVE);

    /** Sweeps are most of what an idle lab costs, since one machine carries their every hop. */
    private static final int SWITCHES_SWEPT_A_SECOND = 8;

    private static final int MAX_COST = 65_535;
    private static final long USUAL_FAILOVER_NS = 60_000_000;
    private static final long USUAL_LINK_TIMEOUT_NS = 3_000_000_000L;

    private final Wiring wiring;
    private final Plan plan;
    private final Settings settings;
    private final Optional<Tables> given;
    private final Box entrance;

    SwitchConfigs(Wiring wiring) throws CommandException {
        this.wiring = wiring;
        plan = wiring.plan();
        settings = plan.settings();
        if (wiring.boxes().isEmpty()) {
            throw wiring.refusal("the lab has no nodes; list some");
        }
        given = plan.routes().isEmpty() ? Optional.empty() : Optional.of(Routes.of(plan));
        entrance = isManaged() ? wiring.centre() : wiring.boxes().iterator().next();
    }

    boolean isManaged() {
        return given.isEmpty();
    }

    /** The switch that is always a daemon, and runs the manager if there is one. */
    Box entrance() {
        return entrance;
    }

    String routing() {
        return isManaged() ? Routes.engineOf(plan).label() : "given";
    }

    List<String> ignored() {
        List<String> ignored = new ArrayList<>(plan.ignored());
        for (Settings.Key<?> key : Settings.KEYS) {
            boolean isApplied =
                    APPLIED.contains(key) || (key.equals(Settings.FLOW_CONTROL) && sharesCredits());
            if (!isApplied && !key.usual().equals(settings.get(key))) {
                ignored.add(key.name());
            }
        }
        if (!plan.faults().isEmpty()) {
            ignored.add("packet faults");
        }
        return ignored;
    }

    /** A daemon keeps its files beside it. */
    String yamlOf(Box box) {
        Map<String, Object> tree =
                Json.object(
                        "name", box.name(),
                        "cna", Values.formatCna(box.cna()),
                        "run-dir", ".",
                        "state-dir", ".",
                        "adaptive", settings.get(Settings.ADAPTIVE));
        if (isManaged() && box.equals(entrance)) {
            tree.put("fabric-manager", manager());
        }
        tree.put("ports", box.ends().stream().map(this::port).toList());
        given.ifPresent(tables -> tree.put("routes", routes(box, tables)));
        return ConfigWriter.toYaml(tree);
    }

    private Map<String, Object> manager() {
        List<Map<String, Object>> hosts =
                wiring.slots().stream()
                        .map(
                                slot ->
                                        Json.object(
                                                "name", slot.name(),
                                                "cna", Values.formatCna(slot.cna())))
                        .toList();
        int sweepSeconds = Math.max(2, wiring.boxes().size() / SWITCHES_SWEPT_A_SECOND);
        return Json.object("routing", routing(), "sweep", sweepSeconds + "s", "nodes", hosts);
    }

    private Map<String, Object> port(End end) {
        var shaping = Shaping.of(end);
        Map<String, Object> port =
                Json.object(
                        "name", end.name(),
                        "listen", end.listen().toString(),
                        "peer", end.peer().toString(),
                        "rate", shaping.rate(),
                        "lanes", settings.get(Settings.LANES),
                        "credits", sharesCredits() ? "shared" : "exclusive");
        if (end.delayNs() > 0) {
            port.put("faults", shaping.faults());
            port.put("failover", Quantity.DURATION.format(USUAL_FAILOVER_NS + 4 * end.delayNs()));
            port.put(
                    "link-timeout",
                    Quantity.DURATION.format(USUAL_LINK_TIMEOUT_NS + 4 * end.delayNs()));
        }
        if (settings.get(Settings.SCHEDULER) == Settings.Scheduler.PRIORITY) {
            port.put("priority", IntStream.range(0, settings.get(Settings.LANES)).boxed().toList());
        } else if (!settings.get(Settings.WEIGHTS).isEmpty()) {
            Map<String, Object> weights = new LinkedHashMap<>();
            settings.get(Settings.WEIGHTS)
                    .forEach((lane, weight) -> weights.put(lane.toString(), weight));
            port.put("weights", weights);
        }
        return port;
    }

    private boolean sharesCredits() {
        return settings.get(Settings.FLOW_CONTROL) == Settings.FlowControl.SHARED;
    }

    private List<Map<String, Object>> routes(Box box, Tables tables) {
        List<Map<String, Object>> routes = new ArrayList<>();
        for (int host : tables.topology().nodes().filter(tables.topology()::isHost).toArray()) {
            Choice choice =
                    host == box.node() ? Choice.of(Wiring.INNER) : tables.choice(box.node(), host);
            Map<Integer, List<String>> byCost = new TreeMap<>();
            for (int way = 0; way < choice.count(); way++) {
                End end = wiring.endAt(new Port(box.node(), choice.port(way))).orElseThrow();
                byCost.computeIfAbsent(choice.cost(way), _ -> new ArrayList<>()).add(end.name());
            }
            String to = Values.formatCna(Plan.cnaOf(host));
            byCost.forEach(
                    (cost, via) ->
                            routes.add(
                                    Json.object(
                                            "to",
                                            to,
                                            "via",
                                            via,
                                            "cost",
                                            Math.min(cost, MAX_COST))));
        }
        return routes;
    }
}
