package io.ubswitch.cli.fabric;

import io.ubswitch.cli.output.Table;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.fabric.discovery.Fabric;
import io.ubswitch.fabric.discovery.Fabric.Cable;
import io.ubswitch.fabric.discovery.Node;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Claim;
import io.ubswitch.management.message.PortReport;
import io.ubswitch.management.message.PortReport.Count;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A fabric's nodes and links, for people and for programs. */
final class Listing {
    private static final String NOTHING = "-";
    private static final Comparator<Node> SWITCHES_FIRST =
            Comparator.comparing((Node node) -> !node.isSwitch()).thenComparing(Node::name);

    private final List<Node> nodes;
    private final List<Cable> cables;
    private final List<String> managers;
    private final Set<Node> strangers;
    private final Map<Node, Map<Integer, PortReport>> ports;

    Listing(Fabric fabric, Map<Node, Map<Integer, PortReport>> ports) {
        this.ports = ports;
        managers = fabric.claims().stream().map(Claim::managerName).distinct().toList();
        strangers = Set.copyOf(fabric.strangers());
        nodes = fabric.nodes().stream().sorted(SWITCHES_FIRST).toList();
        cables =
                fabric.cables().stream()
                        .map(Listing::inOrder)
                        .sorted(
                                Comparator.comparing(Cable::node, SWITCHES_FIRST)
                                        .thenComparingInt(Cable::port))
                        .toList();
    }

    Map<String, Object> toJson() {
        return Json.object(
                "managers", managers,
                "nodes", nodes.stream().map(this::toJson).toList(),
                "links", cables.stream().map(this::toJson).toList());
    }

    String toText() {
        var nodeTable = new Table("NODE", "TYPE", "STATE", "CNA", "IPV4", "UPI", "GUID");
        for (Node node : nodes) {
            Map<String, Object> json = toJson(node);
            nodeTable.row(
                    Stream.of("name", "type", "state", "cna", "ipv4", "upi", "guid")
                            .map(key -> json.getOrDefault(key, NOTHING))
                            .toArray());
        }
        var linkTable =
                new Table(
                        "NODE",
                        "PORT",
                        "PEER",
                        "PEER-PORT",
                        "STATE",
                        "TX-FRAMES",
                        "RX-FRAMES",
                        "DROPPED",
                        "QUEUED");
        for (Cable cable : cables) {
            PortReport near = report(cable.node(), cable.port());
            PortReport far = report(cable.peer(), cable.peerPort());
            linkTable.row(
                    cable.node().name(),
                    near.name(),
                    cable.peer().name(),
                    far.name(),
                    label(cable.condition()),
                    count(near, Count.TX_FRAMES),
                    count(near, Count.RX_FRAMES),
                    count(near, Count.DROPPED_FRAMES) + count(far, Count.DROPPED_FRAMES),
                    count(near, Count.QUEUED_BYTES) + count(far, Count.QUEUED_BYTES));
        }
        String inCharge = managers.isEmpty() ? "none" : String.join(", ", managers);
        return "Fabric manager: "
                + inCharge
                + "\n\n"
                + nodeTable
                + (linkTable.isEmpty() ? "" : "\n" + linkTable);
    }

    private Map<String, Object> toJson(Node node) {
        Map<String, Object> json =
                Json.object(
                        "name", node.name(),
                        "type", node.isSwitch() ? "switch" : "host",
                        "guid", node.guid().toString());
        if (!node.answers()) {
            json.put("state", label(node.trouble()));
            return json;
        }
        boolean isManaged = node.description().isStarted() && !strangers.contains(node);
        json.put("state", isManaged ? "managed" : "unmanaged");
        Addresses addresses = node.description().addresses();
        if (addresses.cna() != Addresses.UNASSIGNED) {
            json.put("cna", Values.formatCna(addresses.cna()));
            json.put("eid", Values.formatCna(addresses.eid()));
            json.put("ipv4", addresses.networks().ipv4Of(addresses.cna()));
            json.put("ipv6", addresses.networks().ipv6Of(addresses.cna()));
        }
        if (addresses.upi() != Addresses.UNASSIGNED) {
            json.put("upi", addresses.upi());
        }
        return json;
    }

    private Map<String, Object> toJson(Cable cable) {
        return Json.object(
                "state",
                label(cable.condition()),
                "ends",
                List.of(end(cable.node(), cable.port()), end(cable.peer(), cable.peerPort())));
    }

    private Map<String, Object> end(Node node, int number) {
        PortReport port = report(node, number);
        Map<String, Object> json =
                Json.object(
                        "node",
                        node.name(),
                        "guid",
                        node.guid().toString(),
                        "port",
                        port.name(),
                        "number",
                        number);
        port.counts().forEach((count, value) -> json.put(label(count), value));
        return json;
    }

    private PortReport report(Node node, int number) {
        return ports.getOrDefault(node, Map.of())
                .getOrDefault(number, new PortReport(number, String.valueOf(number), Map.of()));
    }

    private static long count(PortReport port, Count count) {
        return port.counts().getOrDefault(count, 0L);
    }

    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** The end that is listed first is one that answers, and so has counters. */
    private static Cable inOrder(Cable cable) {
        return cable.peer().answers() && SWITCHES_FIRST.compare(cable.peer(), cable.node()) < 0
                ? new Cable(
                        cable.peer(),
                        cable.peerPort(),
                        cable.node(),
                        cable.port(),
                        cable.condition())
                : cable;
    }
}
