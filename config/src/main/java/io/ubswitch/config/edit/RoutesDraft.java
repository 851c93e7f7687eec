package io.ubswitch.config.edit;

import io.ubswitch.config.Destination;
import io.ubswitch.config.HeapRoom;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Route;
import io.ubswitch.config.RouteEdits;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.config.Values;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;

/** Changes laid over the running routes. Only the deletion of a port reads the whole table. */
final class RoutesDraft {
    private static final Set<String> RANK_KEYS = Set.of("cost", "weight");

    private record Use(int place, Destination to, String port) {}

    /** A batch may add a whole new set of ports to a route before it takes the old ones out. */
    private static final int MAX_NAMED_PORTS = 2 * SwitchConfig.MAX_PORTS;

    private final Map<Destination, List<Route>> running;
    private final Set<String> portNames;
    private final Refusals refusals;
    private final Map<Destination, List<Route>> changes = new LinkedHashMap<>();

    /** Routes to ports that did not exist yet, and which a later edit may add. */
    private final List<Use> earlyUses = new ArrayList<>();

    private final Map<String, Integer> placesByDeletedPort = new HashMap<>();

    /** Taken out before the next route edit, so that one pass serves a run of deleted ports. */
    private final Set<String> portsToTakeOut = new HashSet<>();

    /** Large batches use few different sets of ports, which they share. */
    private final Map<List<String>, List<String>> portSets = new HashMap<>();

    /** {@code portNames} is a live view. */
    RoutesDraft(Map<Destination, List<Route>> running, Set<String> portNames, Refusals refusals) {
        this.running = running;
        this.portNames = portNames;
        this.refusals = refusals;
    }

    void add(int place, Edit.AddRoute edit) {
        Destination to = Destination.parse(edit.to());
        List<String> via = portSets.computeIfAbsent(edit.via(), RoutesDraft::distinct);
        if (via.isEmpty()) {
            throw new InvalidValueException("the route names no port; name at least one");
        }
        for (String key : edit.values().keySet()) {
            if (!RANK_KEYS.contains(key)) {
                throw new InvalidValueException(key, "is not allowed; use cost or weight");
            }
        }
        int cost = number(edit, "cost", Route::parseCost, Route.DEFAULT_COST);
        int weight = number(edit, "weight", Route::parseWeight, Route.DEFAULT_WEIGHT);
        takeOutPorts();
        List<Route> before = entriesOf(to);
        List<Route> after = RouteEdits.add(before, new Route(to, via, cost, weight));
        if (after.stream().mapToInt(entry -> entry.via().size()).sum() > MAX_NAMED_PORTS) {
            throw new InvalidValueException(
                    "the route names too many ports; a switch has at most "
                            + SwitchConfig.MAX_PORTS);
        }
        if (after.equals(before) && !edit.mayExist()) {
            refusals.add(
                    place,
                    Syndrome.ALREADY_THERE,
                    "%s goes %s already; add --may-exist to allow that"
                            .formatted(to, RouteEdits.describe(before)));
        }
        changes.put(to, after);
        for (String port : via) {
            if (!portNames.contains(port)) {
                earlyUses.add(new Use(place, to, port));
            }
        }
    }

    private static List<String> distinct(List<String> ports) {
        return List.copyOf(ports.stream().map(String::strip).distinct().toList());
    }

    private static int number(
            Edit.AddRoute edit, String key, ToIntFunction<String> parser, int usual) {
        String text = edit.values().get(key);
        try {
            return text == null ? usual : parser.applyAsInt(text);
        } catch (InvalidValueException e) {
            throw new InvalidValueException("the " + key + " " + e.getMessage());
        }
    }

    void delete(int place, Edit.DeleteRoute edit) {
        Destination to = Destination.parse(edit.to());
        List<String> via = distinct(edit.via());
        takeOutPorts();
        List<Route> entries = entriesOf(to);
        if (!edit.ifExists()) {
            requireRoute(place, to, via, entries);
        }
        changes.put(
                to, RouteEdits.remove(entries, (port, _) -> via.isEmpty() || via.contains(port)));
    }

    private void requireRoute(int place, Destination to, List<String> via, List<Route> entries) {
        if (entries.isEmpty()) {
            refusals.add(
                    place,
                    Syndrome.ROUTE_UNKNOWN,
                    "there is no route to " + to + "; 'ubswitch route list' shows the routes");
            return;
        }
        for (String port : via) {
            if (!uses(entries, port) && refusals.requirePort(place, port, portNames)) {
                refusals.add(
                        place,
                        Syndrome.ROUTE_UNKNOWN,
                        "%s does not lead to %s, which goes %s"
                                .formatted(Values.quote(port), to, RouteEdits.describe(entries)));
            }
        }
    }

    void onPortDeleted(int place, Edit.DeletePort edit) {
        if (edit.withRoutes()) {
            portsToTakeOut.add(edit.name().strip());
        } else {
            placesByDeletedPort.put(edit.name().strip(), place);
        }
    }

    private void takeOutPorts() {
        if (portsToTakeOut.isEmpty()) {
            return;
        }
        Map<Destination, List<Route>> shrunk = new LinkedHashMap<>();
        forEachUsing(
                portsToTakeOut,
                (to, entries) ->
                        shrunk.put(
                                to,
                                RouteEdits.remove(
                                        entries, (port, _) -> portsToTakeOut.contains(port))));
        changes.putAll(shrunk);
        portsToTakeOut.clear();
    }

    private void forEachUsing(Set<String> ports, BiConsumer<Destination, List<Route>> action) {
        running.forEach(
                (to, entries) -> {
                    if (usesAny(entries, ports) && !changes.containsKey(to)) {
                        action.accept(to, entries);
                    }
                });
        changes.forEach(
                (to, entries) -> {
                    if (usesAny(entries, ports)) {
                        action.accept(to, entries);
                    }
                });
    }

    private static boolean uses(List<Route> entries, String port) {
        return usesAny(entries, Set.of(port));
    }

    private static boolean usesAny(List<Route> entries, Set<String> ports) {
        for (Route entry : entries) {
            for (String port : entry.via()) {
                if (ports.contains(port)) {
                    return true;
                }
            }
        }
        return false;
    }

    private List<Route> entriesOf(Destination to) {
        List<Route> changed = changes.get(to);
        return changed != null ? changed : running.getOrDefault(to, List.of());
    }

    /** Checks the end state, and returns the destinations that differ from those running. */
    Map<Destination, List<Route>> finish() {
        takeOutPorts();
        for (Use use : earlyUses) {
            if (uses(entriesOf(use.to()), use.port())) {
                refusals.requirePort(use.place(), use.port(), portNames);
            }
        }
        refuseDeletedPortsInUse();
        changes.entrySet()
                .removeIf(
                        change ->
                                change.getValue()
                                        .equals(running.getOrDefault(change.getKey(), List.of())));
        return changes;
    }

    private void refuseDeletedPortsInUse() {
        placesByDeletedPort.keySet().removeAll(portNames);
        if (placesByDeletedPort.isEmpty()) {
            return;
        }
        Map<String, Integer> counts = new HashMap<>();
        Map<String, Destination> examples = new HashMap<>();
        forEachUsing(
                placesByDeletedPort.keySet(),
                (to, entries) ->
                        entries.stream()
                                .flatMap(entry -> entry.via().stream())
                                .forEach(
                                        port -> {
                                            counts.merge(port, 1, Integer::sum);
                                            examples.putIfAbsent(port, to);
                                        }));
        placesByDeletedPort.forEach(
                (port, place) -> {
                    Destination example = examples.get(port);
                    if (example != null) {
                        refusals.add(
                                place,
                                Syndrome.PORT_IN_USE,
                                inUse(port, example, counts.getOrDefault(port, 1) - 1));
                    }
                });
    }

    private static String inUse(String port, Destination example, int others) {
        return "port %s is used by the route to %s%s; add --with-routes to take it out of %s"
                .formatted(
                        Values.quote(port),
                        example,
                        others == 0 ? "" : " and " + others + " more",
                        others == 0 ? "that too" : "them too");
    }

    /** The number of entries once the changes are made, which is refused if it is too high. */
    int count(int runningCount) {
        int count = runningCount;
        for (Map.Entry<Destination, List<Route>> change : changes.entrySet()) {
            count +=
                    change.getValue().size()
                            - running.getOrDefault(change.getKey(), List.of()).size();
        }
        if (count > runningCount && count > HeapRoom.ROUTES.limit()) {
            refusals.add(
                    0,
                    Syndrome.ROUTE_LIMIT_REACHED,
                    "the switch would pass its limit of %d routes; delete some, or use prefixes%s"
                            .formatted(HeapRoom.ROUTES.limit(), HeapRoom.ROUTES.note()));
        }
        return count;
    }
}
