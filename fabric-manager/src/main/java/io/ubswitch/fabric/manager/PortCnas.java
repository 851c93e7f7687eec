package io.ubswitch.fabric.manager;

import io.ubswitch.config.Values;
import io.ubswitch.fabric.discovery.Node;
import io.ubswitch.fabric.manager.Installation.Member;
import io.ubswitch.fabric.topology.Topology;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The CNAs that hosts' ports have of their own. Each is routed like the switch that its port is on,
 * and from there by the one link.
 *
 * @param bySwitch for a switch's number in the topology, its port to each such CNA
 */
record PortCnas(SortedMap<Integer, Map<Integer, Integer>> bySwitch) {
    static PortCnas of(List<Member> members, Topology topology, Diary diary) {
        Set<Integer> taken =
                members.stream().map(Member::cna).collect(Collectors.toCollection(HashSet::new));
        SortedMap<Integer, Map<Integer, Integer>> bySwitch = new TreeMap<>();
        for (int host = 0; host < members.size(); host++) {
            Node node = members.get(host).node();
            for (Map.Entry<Integer, Integer> own : node.portCnas().entrySet()) {
                int port = own.getKey();
                int cna = own.getValue();
                int edge = topology.peer(host, port);
                if (edge == Topology.NONE || cna == members.get(host).cna()) {
                    continue;
                }
                if (taken.add(cna)) {
                    bySwitch.computeIfAbsent(edge, _ -> new TreeMap<>())
                            .put(cna, topology.peerPort(host, port));
                } else {
                    diary.problem(
                            "port %d of %s gets no route, since its CNA %s is in use elsewhere; give it another"
                                    .formatted(port, node.name(), Values.formatCna(cna)));
                }
            }
        }
        return new PortCnas(bySwitch);
    }

    IntStream switches() {
        return bySwitch.keySet().stream().mapToInt(Integer::intValue);
    }

    Map<Integer, Integer> on(int node) {
        return bySwitch.getOrDefault(node, Map.of());
    }
}
