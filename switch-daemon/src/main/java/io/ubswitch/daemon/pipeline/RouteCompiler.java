package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.Destination;
import io.ubswitch.config.Route;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Turns routes as users write them into the table that forwarding reads. */
public final class RouteCompiler {
    private final ToIntFunction<String> portNumbers;

    RouteCompiler(ToIntFunction<String> portNumbers) {
        this.portNumbers = portNumbers;
    }

    RouteTable apply(RouteTable before, Map<Destination, List<Route>> changes) {
        // Many destinations have the same ports; sharing those keeps a large table in the cache.
        Map<Set<Paths.Path>, Paths> shared = new HashMap<>();
        RouteTable table = before;
        for (Map.Entry<Destination, List<Route>> change : changes.entrySet()) {
            table = table.with(prefixOf(change.getKey()), pathsOf(change.getValue(), shared));
        }
        return table;
    }

    private @Nullable Paths pathsOf(List<Route> entries, Map<Set<Paths.Path>, Paths> shared) {
        Set<Paths.Path> paths = new HashSet<>();
        for (Route entry : entries) {
            for (String port : entry.via()) {
                int index = portNumbers.applyAsInt(port);
                paths.add(new Paths.Path(index, entry.cost(), entry.weight()));
            }
        }
        return paths.isEmpty() ? null : shared.computeIfAbsent(paths, Paths::new);
    }

    public static Destination destinationOf(Prefix prefix) {
        Destination.Kind kind =
                switch (prefix.family()) {
                    case CNA -> Destination.Kind.CNA;
                    case IPV4 -> Destination.Kind.IPV4;
                    case IPV6 -> Destination.Kind.IPV6;
                    case ANY -> Destination.Kind.DEFAULT;
                };
        return new Destination(kind, prefix.high(), prefix.low(), prefix.length());
    }

    public static Prefix prefixOf(Destination to) {
        Prefix.Family family =
                switch (to.kind()) {
                    case CNA -> Prefix.Family.CNA;
                    case IPV4 -> Prefix.Family.IPV4;
                    case IPV6 -> Prefix.Family.IPV6;
                    case DEFAULT -> Prefix.Family.ANY;
                };
        return new Prefix(family, to.high(), to.low(), to.prefixLength());
    }
}
