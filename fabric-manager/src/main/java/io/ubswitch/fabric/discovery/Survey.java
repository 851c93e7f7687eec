package io.ubswitch.fabric.discovery;

import io.ubswitch.fabric.discovery.Node.Trouble;
import io.ubswitch.management.message.Bytes;
import io.ubswitch.management.message.Description;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.PortInfo;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.ScanPdu;
import io.ubswitch.management.message.TopologySlice;
import io.ubswitch.management.message.Vendor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Walks a fabric breadth first from the asking node (§10.4.3.2), and changes nothing. Only switches
 * are passed through.
 */
public final class Survey {
    private static final int CNA_MASK = 0xFF_FFFF;

    private record Lead(Node from, PortInfo port) {}

    private final Calls calls;
    private final Predicate<Guid> isAdmitted;
    private final Consumer<Fabric> onDone;
    private final Node home = new Node(Guid.NONE, SourceRoute.HOME);
    private final SortedMap<Guid, Node> nodes = new TreeMap<>();

    /** Links that are draining or quiet, which are taken only when no other is left. */
    private final List<Lead> lastResorts = new ArrayList<>();

    private Survey(Calls calls, Predicate<Guid> isAdmitted, Consumer<Fabric> onDone) {
        this.calls = calls;
        this.isAdmitted = isAdmitted;
        this.onDone = onDone;
    }

    /** The asking node is always admitted. If it is silent, the fabric found has no nodes. */
    public static void start(Calls calls, Predicate<Guid> isAdmitted, Consumer<Fabric> onDone) {
        new Survey(calls, isAdmitted, onDone).begin();
    }

    private void begin() {
        calls.ask(
                home,
                ScanPdu.topologyQuery(Guid.NONE, 0),
                reply -> {
                    home.setGuid(reply.guid());
                    nodes.put(home.guid(), home);
                    question(home);
                });
        calls.then(() -> goOnFrom(List.of(home)));
    }

    private void goOnFrom(List<Node> frontier) {
        List<Node> found = new ArrayList<>();
        for (Node node : frontier) {
            if (node.answers() && node.isSwitch()) {
                for (PortInfo port : node.ports()) {
                    if (port.isQuiet()) {
                        calls.suspect(Guid.of(port.peer()));
                    }
                    if (port.isSound()) {
                        follow(new Lead(node, port), found);
                    } else {
                        lastResorts.add(new Lead(node, port));
                    }
                }
            }
        }
        if (found.isEmpty()) {
            lastResorts.sort(Comparator.comparing(lead -> lead.port.isQuiet()));
            lastResorts.forEach(lead -> follow(lead, found));
            lastResorts.clear();
        }
        if (found.isEmpty()) {
            calls.suspectAtMost(nodes.keySet());
            onDone.accept(new Fabric(nodes));
        } else {
            calls.then(() -> goOnFrom(found));
        }
    }

    private void follow(Lead lead, List<Node> found) {
        PortInfo port = lead.port;
        Guid guid = Guid.of(port.peer());
        if (!port.peer().isKnown() || port.isBoundary() || nodes.containsKey(guid)) {
            return;
        }
        var node = new Node(guid, lead.from.route().then(port.number(), port.peer().portIndex()));
        nodes.put(guid, node);
        found.add(node);
        if (!isAdmitted.test(guid)) {
            node.setTrouble(Trouble.NOT_ADMITTED);
        } else if (port.isQuiet()) {
            node.setTrouble(Trouble.SILENT);
        } else if (node.route().forward().size() > ScanPacket.MAX_HOPS) {
            node.setTrouble(Trouble.TOO_FAR);
        } else {
            question(node);
        }
    }

    private void question(Node node) {
        calls.ask(
                node,
                Vendor.DESCRIBE,
                Bytes.NONE,
                reply -> node.setDescription(Description.read(reply)));
        readSlice(node, 0);
    }

    private void readPortCna(Node node, int port) {
        calls.ask(
                node,
                ScanPdu.getPortCna(node.guid(), port),
                reply -> node.setPortCna(port, reply.body().getInt() & CNA_MASK));
    }

    private void readSlice(Node node, int index) {
        calls.ask(
                node,
                ScanPdu.topologyQuery(node.guid(), index),
                reply -> {
                    TopologySlice slice = TopologySlice.read(reply.body());
                    slice.ports().forEach(node::add);
                    if (!node.isSwitch()) {
                        slice.ports().forEach(port -> readPortCna(node, port.number()));
                    }
                    if (index + 1 < slice.sliceCount()) {
                        readSlice(node, index + 1);
                    }
                });
    }
}
