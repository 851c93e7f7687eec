package io.ubswitch.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Everything that a config file says about one switch, with defaults filled in.
 *
 * @param cna the switch's own address
 * @param metrics where the HTTP listener binds; empty for no listener
 * @param cpus one pinned forwarding thread each; empty for the fewest that the layout needs, not
 *     pinned
 * @param spin whether forwarding threads never sleep
 * @param queueTimeout how long a VL queue may go unserved before it is emptied; empty for ever
 * @param isAdaptive whether per-packet frames take the shortest queue, not each port in turn
 * @param routes several entries with one destination give ports of different cost
 */
public record SwitchConfig(
        String name,
        OptionalInt cna,
        Path runDir,
        Path stateDir,
        Optional<HostPort> metrics,
        List<Integer> cpus,
        ThreadLayout layout,
        boolean spin,
        Optional<Duration> queueTimeout,
        boolean isAdaptive,
        LogLevel logLevel,
        FabricConfig fabric,
        List<PortConfig> ports,
        List<Route> routes) {
    public static final int MAX_PORTS = 1024;
    public static final int MAX_ROUTES = 2_000_000;
    public static final Duration DEFAULT_QUEUE_TIMEOUT = Duration.ofMillis(500);

    public SwitchConfig {
        cpus = List.copyOf(cpus);
        ports = List.copyOf(ports);
        routes = List.copyOf(routes);
    }

    public SwitchConfig withRoutes(Collection<Route> newRoutes) {
        return with(ports, newRoutes);
    }

    public SwitchConfig with(List<PortConfig> newPorts, Collection<Route> newRoutes) {
        return new SwitchConfig(
                name,
                cna,
                runDir,
                stateDir,
                metrics,
                cpus,
                layout,
                spin,
                queueTimeout,
                isAdaptive,
                logLevel,
                fabric,
                newPorts,
                List.copyOf(newRoutes));
    }

    /** How many forwarding threads there are. */
    public int threadCount() {
        return Math.max(cpus.size(), layout == ThreadLayout.STAGES ? 2 : 1);
    }

    public List<String> portNames() {
        return ports.stream().map(PortConfig::name).toList();
    }
}
