package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Distances;
import io.ubswitch.fabric.topology.Role;
import io.ubswitch.fabric.topology.Shapes;
import io.ubswitch.fabric.topology.Topology;
import java.util.List;
import java.util.Random;

/** Topologies for tests. */
final class Fabrics {
    static final List<Topology> SHAPES =
            List.of(
                    Shapes.line(4, 1),
                    Shapes.ring(7, 1),
                    Shapes.leafSpine(4, 3, 2),
                    Shapes.fatTree(4),
                    Shapes.mesh(List.of(4, 3), 1),
                    Shapes.torus(List.of(4, 5), 1),
                    Shapes.torus(List.of(3, 4, 4), 1),
                    Shapes.fullMeshGrid(List.of(4, 4), 1));

    private Fabrics() {}

    /** Connected, with parallel links, hosts that relay, and hosts with one or two links. */
    static Topology random(Random random) {
        var fabric = Topology.builder();
        int relays = 3 + random.nextInt(12);
        for (int node = 0; node < relays; node++) {
            fabric.add("n" + node, random.nextInt(5) == 0 ? Role.RELAY : Role.SWITCH);
            if (node > 0) {
                fabric.link(node, random.nextInt(node));
            }
        }
        for (int extra = random.nextInt(2 * relays); extra > 0; extra--) {
            int node = random.nextInt(relays);
            fabric.link(node, (node + 1 + random.nextInt(relays - 1)) % relays);
        }
        for (int count = 2 + random.nextInt(relays); count > 0; count--) {
            int host = fabric.add("h" + count, Role.HOST);
            for (int links = 1 + random.nextInt(2); links > 0; links--) {
                fabric.link(host, random.nextInt(relays));
            }
        }
        return fabric.build();
    }

    /** Tries this often to remove a link between switches, and never splits the fabric. */
    static Topology damaged(Topology whole, int tries, Random random) {
        Topology topology = whole;
        for (int i = 0; i < tries; i++) {
            Topology.Link link = topology.links().get(random.nextInt(topology.links().size()));
            Topology cut = topology.without(link);
            if (whole.relays(link.node())
                    && whole.relays(link.peer())
                    && new Distances(cut).from(link.node()).hops(link.peer())
                            != Distances.UNREACHABLE) {
                topology = cut;
            }
        }
        return topology;
    }

    static int node(Topology topology, String name) {
        return topology.nodes().filter(n -> topology.name(n).equals(name)).findAny().orElseThrow();
    }

    static List<String> names(Topology topology, List<Topology.Link> links) {
        return links.stream()
                .map(link -> topology.name(link.node()) + ">" + topology.name(link.peer()))
                .toList();
    }
}
