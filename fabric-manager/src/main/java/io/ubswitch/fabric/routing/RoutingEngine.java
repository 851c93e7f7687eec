package io.ubswitch.fabric.routing;

import io.ubswitch.config.FabricKeys;
import io.ubswitch.fabric.topology.Topology;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The ways to route a fabric. Each takes any topology, and equal topologies get equal tables. */
public enum RoutingEngine {
    MIN_HOP,
    UP_DOWN,
    FAT_TREE,
    DIMENSION_ORDER,
    LAYERED;

    public static final RoutingEngine DEFAULT = LAYERED;

    /** Takes the names that a manager's config does, and refuses others in the same words. */
    public static RoutingEngine named(String name) {
        return values()[labels().indexOf(FabricKeys.engine(name))];
    }

    public static List<String> labels() {
        return Arrays.stream(values()).map(RoutingEngine::label).toList();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Routes from every node to every node that it can reach. */
    public Tables route(Topology topology) {
        Ranking ranking = this == UP_DOWN ? Ranking.fromRoot(topology) : Ranking.byTier(topology);
        Tables tables =
                TableMaker.make(
                        topology,
                        switch (this) {
                            case MIN_HOP -> new MinimumHop(topology);
                            case UP_DOWN, FAT_TREE -> new UpDown(topology, ranking);
                            case DIMENSION_ORDER -> new DimensionOrder(topology);
                            case LAYERED -> new Layered(topology, ranking);
                        });
        if (changesLanes(tables)) {
            topology.nodes()
                    .filter(topology::relays)
                    .forEach(node -> tables.setUpPorts(node, ranking.upPorts(node)));
        }
        return tables;
    }

    /** Routes that have no valley get the rule too: a mix of old and new routes may have one. */
    private boolean changesLanes(Tables tables) {
        return switch (this) {
            case MIN_HOP -> false;
            case DIMENSION_ORDER -> !FabricCheck.of(tables).creditLoop().isEmpty();
            case UP_DOWN, FAT_TREE, LAYERED -> true;
        };
    }
}
