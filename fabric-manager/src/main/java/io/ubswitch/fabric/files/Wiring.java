package io.ubswitch.fabric.files;

import io.ubswitch.config.Medium;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.SwitchConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds which ports of some switches name each other as their peers. */
final class Wiring {
    /** A port, by the places of its switch and of itself in their lists. */
    record End(int node, int port) {}

    private final List<SwitchConfig> switches;

    /** By what both ends of a link have in common. */
    private final Map<String, List<End>> candidates = new HashMap<>();

    Wiring(List<SwitchConfig> switches) {
        this.switches = switches;
        for (int node = 0; node < switches.size(); node++) {
            for (int port = 0; port < switches.get(node).ports().size(); port++) {
                var end = new End(node, port);
                candidates
                        .computeIfAbsent(keyOf(config(end).medium()), _ -> new ArrayList<>())
                        .add(end);
            }
        }
    }

    PortConfig config(End end) {
        return switches.get(end.node).ports().get(end.port);
    }

    /** Empty for a port that leads to none of the other switches. */
    Optional<End> peerOf(End end) {
        Medium medium = config(end).medium();
        List<End> peers =
                candidates.getOrDefault(keyOf(medium), List.of()).stream()
                        .filter(
                                other ->
                                        other.node != end.node
                                                && meet(medium, config(other).medium()))
                        .toList();
        if (peers.size() > 1) {
            throw new IllegalArgumentException(
                    "%s could lead to %s or to %s; give them listen addresses that differ"
                            .formatted(nameOf(end), nameOf(peers.get(0)), nameOf(peers.get(1))));
        }
        return peers.stream().findAny();
    }

    private String nameOf(End end) {
        return switches.get(end.node).name() + ":" + config(end).name();
    }

    private static String keyOf(Medium medium) {
        return switch (medium) {
            case Medium.Socket socket -> "udp " + (socket.listen().port() + socket.peer().port());
            case Medium.Aeron aeron -> "aeron " + aeron.stream();
            case Medium.Device _ -> "device";
        };
    }

    private static boolean meet(Medium one, Medium other) {
        if (one instanceof Medium.Socket a && other instanceof Medium.Socket b) {
            return a.peer().overlaps(b.listen()) && b.peer().overlaps(a.listen());
        }
        return one instanceof Medium.Aeron
                && one.remoteEnd().equals(other.localEnd())
                && other.remoteEnd().equals(one.localEnd());
    }
}
