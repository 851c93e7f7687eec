package io.ubswitch.lab.read;

import io.ubswitch.config.Fields;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.config.YamlFile;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.GivenRoute;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.PacketFault;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.plan.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a lab from YAML; docs/labs.md describes the keys. */
final class LabFile {
    private static final int MAX_ENTRIES = 1_000_000;
    private static final List<String> KEYS =
            List.of(
                    "topology",
                    "hosts",
                    "switches",
                    "rate",
                    "delay",
                    "links",
                    "routes",
                    "settings",
                    "workload",
                    "tasks",
                    "events",
                    "faults");
    private static final List<String> LINK_KEYS = List.of("between", "rate", "delay");
    private static final List<String> ROUTE_KEYS = List.of("at", "to", "via", "cost");
    private static final List<String> EVENT_KEYS = List.of("at", "cut", "slow", "restore", "rate");
    private static final List<String> FAULT_KEYS = List.of("link", "task", "loss", "delay");

    private final Draft draft;

    private LabFile(Draft draft) {
        this.draft = draft;
    }

    static YamlFile<Draft> format(Overrides overrides) {
        return new YamlFile<>(
                "lab",
                KEYS,
                "topology: ring:4",
                fields -> new LabFile(new Draft(overrides)).read(fields));
    }

    /** Reports what the step refuses as a fault at the key's line. */
    static void attempt(Fields fields, String key, Runnable step) {
        try {
            step.run();
        } catch (InvalidValueException e) {
            fields.fault(key, String.valueOf(e.getMessage()));
        }
    }

    private Draft read(Fields fields) {
        fields.within("settings", Settings.KEYS.stream().map(Settings.Key::name).toList())
                .ifPresent(this::readSettings);
        if (!readNodesAndLinks(fields)) {
            return draft; // Every mention of a node would be a fault too.
        }
        fields.forEach("routes", ROUTE_KEYS, MAX_ENTRIES, this::readRoute);
        new TaskKeys(draft).read(fields);
        fields.forEach("events", EVENT_KEYS, MAX_ENTRIES, this::readEvent);
        fields.forEach("faults", FAULT_KEYS, MAX_ENTRIES, this::readFault);
        return draft;
    }

    private void readSettings(Fields fields) {
        for (Settings.Key<?> key : Settings.KEYS) {
            if (key.equals(Settings.WEIGHTS) && fields.has(key.name())) {
                draft.settings =
                        draft.settings.with(
                                Settings.WEIGHTS,
                                fields.pairs(
                                        key.name(),
                                        Values::lane,
                                        text -> Values.integer(text, 1, Settings.MAX_WEIGHT)));
            } else {
                draft.settings =
                        fields.value(key.name(), text -> draft.settings.withText(key, text))
                                .orElse(draft.settings);
            }
        }
    }

    /** Returns whether the lab has nodes. */
    private boolean readNodesAndLinks(Fields fields) {
        long rate = fields.value("rate", Amounts::rate).orElse(Draft.USUAL_RATE);
        long delayNs = fields.value("delay", Amounts::delay).orElse(Draft.USUAL_DELAY_NS);
        Optional<Generator> generator = fields.value("topology", Generator::parse);
        generator.ifPresent(
                shape -> attempt(fields, "topology", () -> shape.addTo(draft, rate, delayNs)));
        if (generator.isEmpty() && (fields.has("topology") || !fields.has("hosts"))) {
            fields.require("topology", "ring:4");
            return false;
        }
        fields.values("hosts", name -> draft.addNode(new Node(Values.name(name), true, 0)));
        fields.values("switches", name -> draft.addNode(new Node(Values.name(name), false, 0)));
        fields.forEach(
                "links", LINK_KEYS, Amounts.MAX_CABLES, link -> readLink(link, rate, delayNs));
        return true;
    }

    private void readLink(Fields fields, long usualRate, long usualDelayNs) {
        fields.require("between", "[h1, s1]");
        long rate = fields.value("rate", Amounts::rate).orElse(usualRate);
        long delayNs = fields.value("delay", Amounts::delay).orElse(usualDelayNs);
        withPair(
                fields,
                "between",
                (one, other) ->
                        draft.addCable(draft.freePort(one), draft.freePort(other), rate, delayNs));
    }

    private void readRoute(Fields fields) {
        fields.require("at", "s1");
        fields.require("to", "h2");
        fields.require("via", "s2");
        List<Integer> destinations = fields.values("to", draft::host);
        int cost = fields.value("cost", Amounts::count).orElse(1);
        for (int node : fields.values("at", draft::node)) {
            for (List<Port> ports :
                    fields.values("via", name -> draft.portsBetween(node, draft.node(name)))) {
                ports.forEach(
                        port ->
                                destinations.forEach(
                                        host ->
                                                draft.routes.add(
                                                        new GivenRoute(port, host, cost))));
            }
        }
    }

    private void readEvent(Fields fields) {
        fields.require("at", "10us");
        long atNs = fields.value("at", Amounts::time).orElse(0L);
        List<String> verbs = Stream.of("cut", "slow", "restore").filter(fields::has).toList();
        if (verbs.size() != 1) {
            fields.fault(
                    "at", "an event has one of 'cut', 'slow' and 'restore', as in 'cut: [s1, s2]'");
            return;
        }
        LinkEvent.Kind kind = Amounts.choice(verbs.getFirst(), LinkEvent.Kind.class);
        if (kind == LinkEvent.Kind.SLOW) {
            fields.require("rate", "10gbit");
        } else if (fields.has("rate")) {
            fields.fault("rate", "only 'slow' takes a rate; remove it");
        }
        long rate = fields.value("rate", Amounts::rate).orElse(0L);
        withPair(
                fields,
                verbs.getFirst(),
                (one, other) ->
                        draft.portsBetween(one, other)
                                .forEach(
                                        port ->
                                                draft.events.add(
                                                        new LinkEvent(atNs, port, kind, rate))));
    }

    private void readFault(Fields fields) {
        List<PacketFault.Effect> effects = new ArrayList<>();
        fields.value("loss", Amounts::percent)
                .ifPresent(share -> effects.add(new PacketFault.RandomLoss(share)));
        fields.value("delay", Amounts::delay)
                .ifPresent(ns -> effects.add(PacketFault.Script.delayingAll(ns)));
        if (!fields.has("delay")) {
            fields.require("loss", "1%");
        }
        if (fields.has("link") == fields.has("task")) {
            fields.fault("link", "a fault has either 'link' or 'task', as in 'link: [s1, s2]'");
        }
        if (!draft.isWorkloadReplaced()) {
            fields.value("task", this::task)
                    .ifPresent(
                            task ->
                                    effects.forEach(
                                            effect ->
                                                    draft.faults.add(
                                                            PacketFault.atFirstHop(task, effect))));
        }
        withPair(
                fields,
                "link",
                (one, other) -> {
                    addFaults(draft.portsBetween(one, other), effects);
                    addFaults(draft.portsBetween(other, one), effects);
                });
    }

    private void addFaults(List<Port> ports, List<PacketFault.Effect> effects) {
        for (Port port : ports) {
            for (PacketFault.Effect effect : effects) {
                draft.faults.add(
                        new PacketFault(
                                PacketFault.ANY,
                                port.node(),
                                port.number(),
                                PacketFault.Match.ALL,
                                effect));
            }
        }
    }

    private int task(String id) {
        return draft.findTask(Amounts.count(id))
                .orElseThrow(
                        () ->
                                new InvalidValueException(
                                        id, "is not the id of a task; name one that is"));
    }

    private void withPair(Fields fields, String key, BiConsumer<Integer, Integer> step) {
        if (fields.has(key)) {
            List<String> names = fields.values(key, Function.identity());
            attempt(
                    fields,
                    key,
                    () -> {
                        if (names.size() != 2) {
                            throw new InvalidValueException(
                                    "name two different nodes, as in [h1, s1]");
                        }
                        step.accept(draft.node(names.getFirst()), draft.node(names.getLast()));
                    });
        }
    }
}
