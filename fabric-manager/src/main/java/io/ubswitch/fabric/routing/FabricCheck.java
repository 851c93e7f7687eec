package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.routing.Findings.DeadEnd;
import io.ubswitch.fabric.routing.Findings.Loop;
import io.ubswitch.fabric.topology.Topology;
import java.util.Arrays;
import java.util.Optional;

/**
 * Follows every path that tables allow between hosts. Loops are sought in all routes, also those to
 * switches and those that no host's frames reach.
 */
public final class FabricCheck {
    private final Tables tables;
    private final Topology topology;
    private final int[] ends;

    /** For each end, the node whose table decides first: itself, or its only switch. */
    private final int[] entries;

    private final DownstreamFirst walk;
    private final PathsTo paths;
    private long unreachablePairs;
    private int laneSteps;
    private Optional<DeadEnd> deadEnd = Optional.empty();

    private FabricCheck(Tables tables) {
        this.tables = tables;
        topology = tables.topology();
        int[] hosts = topology.nodes().filter(topology::isHost).toArray();
        ends = hosts.length > 1 ? hosts : topology.nodes().toArray();
        entries = Arrays.stream(ends).map(this::entryOf).toArray();
        walk = new DownstreamFirst(tables);
        paths = new PathsTo(tables, walk);
    }

    public static Findings of(Tables tables) {
        return new FabricCheck(tables).run();
    }

    private Findings run() {
        int[] sources = Arrays.stream(entries).distinct().toArray();
        int[] withTables = tables.nodesWithTables().toArray();
        var dependencies = new ChannelDependencies(tables);
        Optional<Loop> loop = Optional.empty();
        for (int destination = 0; destination < topology.nodeCount(); destination++) {
            if (Arrays.binarySearch(ends, destination) >= 0) {
                paths.follow(destination, sources);
                paths.addTo(dependencies);
                judgePairs(destination);
                Arrays.stream(withTables).forEach(walk::addFrom);
            } else {
                walk.towards(destination, withTables);
            }
            if (loop.isEmpty() && !walk.loop().isEmpty()) {
                loop = Optional.of(new Loop(destination, walk.loop()));
            }
        }
        return new Findings(
                (long) ends.length * (ends.length - 1),
                unreachablePairs,
                deadEnd,
                loop,
                dependencies.findCycle(),
                laneSteps);
    }

    private void judgePairs(int destination) {
        boolean wantsExample = deadEnd.isEmpty();
        for (int i = 0; i < ends.length; i++) {
            if (ends[i] == destination) {
                continue;
            }
            if (paths.arrivesFrom(entries[i])) {
                laneSteps = Math.max(laneSteps, paths.laneStepsFrom(entries[i]));
            } else {
                unreachablePairs++;
                if (wantsExample) {
                    deadEnd = paths.deadEnd(ends[i], entries[i]);
                    wantsExample = false;
                }
            }
        }
    }

    private int entryOf(int end) {
        return tables.hasTable(end)
                ? end
                : topology.neighbours(end).filter(topology::relays).findAny().orElse(end);
    }
}
