package io.ubswitch.cli.fabric;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.fabric.discovery.Node;
import io.ubswitch.fabric.routing.Findings;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.fabric.topology.Topology.Link;
import io.ubswitch.link.LinkSettings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * A check's findings, for people and for programs.
 *
 * @param portNames gives the name of a node's port
 * @param unchecked the nodes of a live fabric that were left out, each with its reason
 */
record CheckReport(
        Topology topology,
        BiFunction<Integer, Integer, String> portNames,
        Findings findings,
        Map<Node, String> unchecked) {
    CheckReport leavingOut(Map<Node, String> nodes) {
        return new CheckReport(topology, portNames, findings, nodes);
    }

    Map<String, Object> toJson() {
        Map<String, Object> json =
                Json.object(
                        "ok", findings.isSound(),
                        "hosts", hostCount(),
                        "switches", topology.nodeCount() - hostCount(),
                        "links", topology.links().size(),
                        "pairs", findings.pairs(),
                        "unreachable_pairs", findings.unreachablePairs(),
                        "lane_steps", findings.laneSteps());
        findings.deadEnd()
                .ifPresent(
                        end ->
                                json.put(
                                        "dead_end",
                                        Json.object(
                                                "from", topology.name(end.source()),
                                                "to", topology.name(end.destination()),
                                                "path", toJson(end.path()),
                                                "at", topology.name(end.lastNode()),
                                                "cause",
                                                        end.cause()
                                                                .name()
                                                                .toLowerCase(Locale.ROOT))));
        findings.loop()
                .ifPresent(
                        loop ->
                                json.put(
                                        "loop",
                                        Json.object(
                                                "to",
                                                topology.name(loop.destination()),
                                                "path",
                                                toJson(loop.links()))));
        if (!findings.creditLoop().isEmpty()) {
            json.put("credit_loop", Json.object("path", toJson(findings.creditLoop())));
        }
        if (!unchecked.isEmpty()) {
            json.put(
                    "unchecked",
                    unchecked.entrySet().stream()
                            .map(
                                    one ->
                                            Json.object(
                                                    "node",
                                                    one.getKey().name(),
                                                    "cause",
                                                    one.getValue()))
                            .toList());
        }
        return json;
    }

    String toText() {
        return """
        Hosts %d, switches %d, links %d
        reachable  %s
        loops      %s
        deadlock   %s
        lanes      %s
        """
                        .formatted(
                                hostCount(),
                                topology.nodeCount() - hostCount(),
                                topology.links().size(),
                                reach(),
                                loops(),
                                deadlock(),
                                lanes())
                + unchecked.entrySet().stream()
                        .map(
                                one ->
                                        "unchecked  %s: %s\n"
                                                .formatted(one.getKey().name(), one.getValue()))
                        .collect(Collectors.joining());
    }

    private long hostCount() {
        return topology.nodes().filter(topology::isHost).count();
    }

    private String reach() {
        if (findings.unreachablePairs() == 0) {
            return "ok: all " + findings.pairs() + " pairs";
        }
        return "FAILED: %d of %d pairs have a path that does not arrive"
                        .formatted(findings.unreachablePairs(), findings.pairs())
                + findings.deadEnd().map(this::describe).orElse("");
    }

    private String describe(Findings.DeadEnd end) {
        return "; from %s to %s:%s\n  %s %s"
                .formatted(
                        topology.name(end.source()),
                        topology.name(end.destination()),
                        lines(end.path()),
                        topology.name(end.lastNode()),
                        switch (end.cause()) {
                            case NO_ROUTE -> "has no route there";
                            case NO_LINK -> "has no link on any port that leads there";
                            case WRONG_HOST -> "is another host, and does not relay";
                        });
    }

    private String loops() {
        return findings.loop()
                .map(
                        loop ->
                                "FAILED: frames for "
                                        + topology.name(loop.destination())
                                        + " can circle:"
                                        + lines(loop.links()))
                .orElse("ok: none");
    }

    private String deadlock() {
        return findings.creditLoop().isEmpty()
                ? "ok: the channel dependency graph has no cycle"
                : "FAILED: each of these links can wait for the next, and the last for the first:"
                        + lines(findings.creditLoop());
    }

    private String lanes() {
        int steps = findings.laneSteps();
        if (!findings.hasEnoughLanes()) {
            return "FAILED: a path needs %d lanes, and links have %d; use the engine up-down"
                    .formatted(steps + 1, LinkSettings.MAX_LANES);
        }
        return steps == 0
                ? "ok: no frame changes its lane"
                : "ok: a frame's lane rises by up to %d, so hosts may send on lanes 0 to %d"
                        .formatted(steps, LinkSettings.MAX_LANES - 1 - steps);
    }

    private String lines(List<Link> links) {
        return links.stream()
                .map(
                        link ->
                                "\n  "
                                        + end(link.node(), link.port())
                                        + " -> "
                                        + end(link.peer(), link.peerPort()))
                .collect(Collectors.joining());
    }

    private String end(int node, int port) {
        return topology.name(node) + ":" + portNames.apply(node, port);
    }

    private List<Map<String, Object>> toJson(List<Link> links) {
        return links.stream()
                .map(
                        link ->
                                Json.object(
                                        "node", topology.name(link.node()),
                                        "port", portNames.apply(link.node(), link.port()),
                                        "peer", topology.name(link.peer()),
                                        "peer_port", portNames.apply(link.peer(), link.peerPort())))
                .toList();
    }
}
