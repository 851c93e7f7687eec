package io.ubswitch.lab.read;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Spelling;
import io.ubswitch.config.Values;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.GivenRoute;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.PacketFault;
import io.ubswitch.lab.plan.Phases;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Task;
import io.ubswitch.lab.plan.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A plan while it is read. A step that would make it wrong throws {@link InvalidValueException},
 * and the reader adds the place.
 */
final class Draft {
    static final long USUAL_RATE = 400_000_000_000L;
    static final long USUAL_DELAY_NS = 50;

    private static final int MOST_PHASES_SHOWN = 12;

    final List<GivenRoute> routes = new ArrayList<>();
    final List<LinkEvent> events = new ArrayList<>();
    final List<PacketFault> faults = new ArrayList<>();
    final Set<String> ignored = new LinkedHashSet<>();
    Settings settings = Settings.USUAL;

    private final Overrides overrides;
    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, Integer> nodesByName = new HashMap<>();
    private final List<List<Port>> portsByNode = new ArrayList<>();
    private final List<Cable> cables = new ArrayList<>();
    private final Map<Port, Cable> cablesByPort = new HashMap<>();
    private final List<Task> tasks = new ArrayList<>();
    private final Map<Long, Integer> tasksById = new HashMap<>();

    Draft(Overrides overrides) {
        this.overrides = overrides;
    }

    /** What holds in the end, with the command line's changes. */
    Settings finalSettings() {
        return settings.with(overrides.settings());
    }

    /** Whether the command line gives a workload, so that the files' own does not count. */
    boolean isWorkloadReplaced() {
        return overrides.pattern().isPresent();
    }

    long hostCount() {
        return nodes.stream().filter(Node::isHost).count();
    }

    int addNode(Node node) {
        requireRoom(nodes, Amounts.MAX_NODES, "nodes");
        if (nodesByName.putIfAbsent(node.name(), nodes.size()) != null) {
            throw new InvalidValueException(node.name(), "is the name of two nodes; rename one");
        }
        nodes.add(node);
        portsByNode.add(new ArrayList<>());
        return nodes.size() - 1;
    }

    int node(String name) {
        Integer node = nodesByName.get(name);
        if (node == null) {
            Optional<String> meant =
                    name.matches("\\d*")
                            ? Optional.empty()
                            : Spelling.closest(name, nodes.stream().map(Node::name).toList());
            throw new InvalidValueException(
                    name,
                    "is not a node of this lab; "
                            + meant.map(each -> "add it, or did you mean '" + each + "'?")
                                    .orElse("add it, or name another"));
        }
        return node;
    }

    int host(String name) {
        int node = node(name);
        if (!isHost(node)) {
            throw new InvalidValueException(name, "is a switch; name a host");
        }
        return node;
    }

    boolean isHost(int node) {
        return nodes.get(node).isHost();
    }

    /** The ports that have links. */
    List<Port> portsOf(int node) {
        return portsByNode.get(node);
    }

    Port freePort(int node) {
        return new Port(node, portsOf(node).size());
    }

    /** The port at the other end of this one's link, if it has one. */
    Optional<Port> opposite(Port port) {
        return Optional.ofNullable(cablesByPort.get(port)).map(cable -> cable.opposite(port));
    }

    /** The ports of the first node whose links lead to the second; at least one. */
    List<Port> portsBetween(int node, int neighbour) {
        List<Port> ports =
                portsOf(node).stream()
                        .filter(port -> opposite(port).orElseThrow().node() == neighbour)
                        .toList();
        if (ports.isEmpty()) {
            throw new InvalidValueException(
                    "no link joins %s and %s; name two neighbours"
                            .formatted(quoted(node), quoted(neighbour)));
        }
        return ports;
    }

    void addCable(Port one, Port other, long bitsPerSecond, long delayNs) {
        requireRoom(cables, Amounts.MAX_CABLES, "links");
        if (one.node() == other.node()) {
            throw new InvalidValueException(
                    "the link joins " + quoted(one.node()) + " to itself; name two nodes");
        }
        List<Port> ends = List.of(one, other);
        for (Port end : ends) {
            requireRoom(portsOf(end.node()), Amounts.MAX_PORTS, "links at one node");
            if (cablesByPort.containsKey(end)) {
                throw new InvalidValueException(
                        "port %d of node %s has a link already; list each link once, on ports of its own"
                                .formatted(end.number(), quoted(end.node())));
            }
        }
        var cable =
                new Cable(
                        one,
                        other,
                        overrides.bitsPerSecond().orElse(bitsPerSecond),
                        overrides.delayNs().orElse(delayNs));
        cables.add(cable);
        for (Port end : ends) {
            cablesByPort.put(end, cable);
            portsOf(end.node()).add(end);
        }
    }

    List<Task> tasks() {
        return tasks;
    }

    void addTask(Task task) {
        requireRoom(tasks, Amounts.MAX_TASKS, "tasks");
        if (task.source() == task.destination()) {
            throw new InvalidValueException(
                    "the task goes from " + quoted(task.source()) + " to itself; name two hosts");
        }
        if (tasksById.putIfAbsent(task.id(), tasks.size()) != null) {
            throw new InvalidValueException(
                    "the id " + task.id() + " is that of an earlier task; give each its own");
        }
        tasks.add(overrides.bytes().map(task::withBytes).orElse(task));
    }

    /** Adds the pattern's tasks, with the command line's changes. */
    void addWorkload(Workload workload) {
        List<Integer> hosts =
                IntStream.range(0, nodes.size()).filter(this::isHost).boxed().toList();
        var chosen =
                new Workload(
                        overrides.pattern().orElse(workload.pattern()),
                        overrides.bytes().orElse(workload.bytes()),
                        workload.operation(),
                        workload.priority());
        tasks.addAll(chosen.tasks(hosts, finalSettings()));
    }

    /** The place of the task that has this id, if there is one. */
    OptionalInt findTask(long id) {
        if (tasksById.isEmpty()) { // A pattern's ids are its places.
            return id < tasks.size() ? OptionalInt.of((int) id) : OptionalInt.empty();
        }
        Integer task = tasksById.get(id);
        return task == null ? OptionalInt.empty() : OptionalInt.of(task);
    }

    /** If phases wait for each other, tells the reporter of one task that is to blame. */
    void checkPhases(IntFunction<String> phaseName, BiConsumer<Integer, String> reporter) {
        List<Integer> cycle = Phases.findCycle(tasks);
        if (!cycle.isEmpty()) {
            List<String> names =
                    cycle.stream()
                            .limit(MOST_PHASES_SHOWN)
                            .map(task -> phaseName.apply(tasks.get(task).start().phase()))
                            .toList();
            reporter.accept(
                    cycle.getFirst(),
                    "the phases form a cycle, in which each waits for the next: %s%s -> %s; remove one of the waits"
                            .formatted(
                                    String.join(" -> ", names),
                                    cycle.size() > names.size() ? " -> ..." : "",
                                    names.getFirst()));
        }
    }

    Plan finish(String name) {
        if (isWorkloadReplaced() && tasks.isEmpty()) {
            addWorkload(Workload.USUAL);
        }
        boolean hasEngine = !finalSettings().get(Settings.ROUTING).equals(Settings.USUAL_ROUTING);
        return new Plan(
                name,
                List.copyOf(nodes),
                List.copyOf(cables),
                hasEngine ? List.of() : List.copyOf(routes),
                finalSettings(),
                events.stream().sorted(Comparator.comparingLong(LinkEvent::atNs)).toList(),
                List.copyOf(faults),
                List.copyOf(tasks),
                List.copyOf(ignored));
    }

    private String quoted(int node) {
        return Values.quote(nodes.get(node).name());
    }

    private static void requireRoom(List<?> items, int limit, String noun) {
        if (items.size() >= limit) {
            throw new InvalidValueException(
                    "a lab has at most %d %s; make it smaller".formatted(limit, noun));
        }
    }
}
