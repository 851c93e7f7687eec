package io.ubswitch.daemon;

import io.ubswitch.config.Destination;
import io.ubswitch.config.FaultConfig;
import io.ubswitch.config.FaultKeys;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.Route;
import io.ubswitch.config.RouteEdits;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.journal.Journal;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The running config, and the one way to change it: validate, make durable, then apply. A change
 * that throws has had no effect.
 */
final class Commits {
    private static final Logger LOG = LoggerFactory.getLogger(Commits.class);

    private final SwitchConfig settings;
    private final Set<String> portNames;
    private final Journal journal;
    private final Dataplane dataplane;

    /** Volatile, so that a scrape need not wait for a commit's disk. */
    private volatile int routeCount;

    Commits(SwitchConfig file, Journal journal, Dataplane dataplane) {
        this.settings = file.withRoutes(List.of());
        this.portNames = new LinkedHashSet<>(file.portNames());
        this.journal = journal;
        this.dataplane = dataplane;
        this.routeCount = journal.routes().values().stream().mapToInt(List::size).sum();
    }

    synchronized List<PortConfig> ports() {
        return journal.ports(settings);
    }

    /** The running config without its routes. */
    SwitchConfig settings() {
        return settings.with(ports(), List.of());
    }

    int routeCount() {
        return routeCount;
    }

    synchronized List<Route> routes() {
        return Route.flatten(journal.routes());
    }

    synchronized SwitchConfig running() {
        return settings.with(ports(), routes());
    }

    synchronized void addRoute(Destination to, List<String> via, int cost, int weight)
            throws IOException {
        if (via.isEmpty()) {
            throw new InvalidValueException("the route names no port; name at least one");
        }
        commit(to, RouteEdits.add(entriesOf(to), new Route(to, existingPorts(via), cost, weight)));
    }

    /**
     * Takes the given ports out of a destination's routes, or all of its ports if none is given.
     */
    synchronized void deleteRoute(Destination to, List<String> via) throws IOException {
        List<Route> entries = entriesOf(to);
        if (entries.isEmpty()) {
            throw new CommandException(
                    Syndrome.ROUTE_UNKNOWN,
                    "there is no route to " + to + "; 'ubswitch route list' shows the routes");
        }
        List<String> ports = existingPorts(via);
        for (String port : ports) {
            if (entries.stream().noneMatch(entry -> entry.via().contains(port))) {
                throw new CommandException(
                        Syndrome.ROUTE_UNKNOWN,
                        Values.quote(port)
                                + " does not lead to "
                                + to
                                + ", which goes "
                                + RouteEdits.describe(entries));
            }
        }
        commit(
                to,
                RouteEdits.remove(entries, (port, _) -> ports.isEmpty() || ports.contains(port)));
    }

    /** Replaces all of a port's faults. */
    synchronized void setFaults(String portName, Map<String, String> values) throws IOException {
        int index = settings.portNames().indexOf(existingPort(portName, portNames));
        PortConfig inFile = settings.ports().get(index);
        FaultConfig faults = FaultKeys.parse(values, inFile.type().hasLink());
        Optional<String> conflict = FaultKeys.conflict(faults, inFile.link());
        if (conflict.isPresent()) {
            throw new InvalidValueException(conflict.get());
        }
        journal.commit(inFile, faults);
        dataplane.injectFaults(index, faults);
        logFaults(inFile.name(), faults);
    }

    static void logFaults(String port, FaultConfig faults) {
        LOG.warn("port {} injects faults: {}", port, FaultKeys.describe(faults));
    }

    private List<Route> entriesOf(Destination to) {
        return journal.routes().getOrDefault(to, List.of());
    }

    private List<String> existingPorts(List<String> names) throws CommandException {
        Set<String> ports = new LinkedHashSet<>();
        for (String name : names) {
            ports.add(existingPort(name, portNames));
        }
        return List.copyOf(ports);
    }

    static String existingPort(String name, Set<String> portNames) throws CommandException {
        try {
            return Values.portName(name.strip(), portNames);
        } catch (InvalidValueException e) {
            throw CommandException.of(e, Syndrome.PORT_UNKNOWN);
        }
    }

    private void commit(Destination to, List<Route> entries) throws IOException {
        int newCount = routeCount + entries.size() - entriesOf(to).size();
        if (newCount > SwitchConfig.MAX_ROUTES) {
            throw new CommandException(
                    Syndrome.ROUTE_LIMIT_REACHED,
                    "the switch has its limit of %d routes; delete some, or use prefixes"
                            .formatted(SwitchConfig.MAX_ROUTES));
        }
        Map<Destination, List<Route>> change = Map.of(to, entries);
        journal.commit(change);
        dataplane.updateRoutes(change);
        routeCount = newCount;
        LOG.info("route {}: {}", to, entries.isEmpty() ? "deleted" : RouteEdits.describe(entries));
    }
}
