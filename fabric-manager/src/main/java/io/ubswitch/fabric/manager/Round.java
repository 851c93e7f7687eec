package io.ubswitch.fabric.manager;

import static java.util.Objects.requireNonNull;

import io.ubswitch.config.Values;
import io.ubswitch.fabric.discovery.Calls;
import io.ubswitch.fabric.discovery.Fabric;
import io.ubswitch.fabric.discovery.Node;
import io.ubswitch.fabric.discovery.Readings;
import io.ubswitch.fabric.discovery.Survey;
import io.ubswitch.fabric.manager.Installation.Member;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Bytes;
import io.ubswitch.management.message.Claim;
import io.ubswitch.management.message.ConfigMessage;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.Register;
import io.ubswitch.management.message.ScanPdu;
import io.ubswitch.management.message.Vendor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pass over the fabric: survey, claim, adopt, address, route and start. */
final class Round {
    /** What one round leaves for the next. */
    static final class Memory {
        final Map<Guid, NodeTable> tables = new HashMap<>();
        final AddressBook book;

        /** What the routes in force were made for, or null if they may differ from any. */
        @Nullable Layout installed;

        Memory(AddressBook book) {
            this.book = book;
        }
    }

    /** All that the routes depend on. */
    record Layout(
            List<Guid> nodes, List<Integer> cnas, List<Topology.Link> links, PortCnas portCnas) {}

    /** A claim outlasts this many sweeps, and a second more. */
    private static final int LEASE_SWEEPS = 3;

    private static final long NS_PER_MS = 1_000_000;

    private final ManagerSettings settings;
    private final Calls calls;
    private final Memory memory;
    private final Diary diary;
    private final Consumer<Effect> effects;
    private final long startNs;
    private final List<Member> members = new ArrayList<>();
    private List<Node> asked = List.of();
    private boolean isOver;
    private boolean needsAnother;

    Round(
            ManagerSettings settings,
            Calls calls,
            Memory memory,
            Diary diary,
            Consumer<Effect> effects,
            long startNs) {
        this.settings = settings;
        this.calls = calls;
        this.memory = memory;
        this.diary = diary;
        this.effects = effects;
        this.startNs = startNs;
        Survey.start(calls, settings::admits, this::onSurveyed);
    }

    boolean isOver() {
        return isOver;
    }

    /** Whether something changed, so that an event may have been missed meanwhile. */
    boolean needsAnother() {
        return needsAnother;
    }

    private void onSurveyed(Fabric fabric) {
        Optional<Claim> rival = rivalIn(fabric);
        if (rival.isPresent()) {
            diary.setState(
                    true,
                    "another fabric manager, %s, is in charge; this one stands by until it stops"
                            .formatted(rival.get().managerName()));
            end();
        } else if (fabric.answering().isEmpty()) {
            diary.problem("the switch that the fabric manager runs on does not answer it");
            end();
        } else {
            Complaints.about(fabric, diary);
            memory.tables
                    .keySet()
                    .retainAll(fabric.nodes().stream().map(Node::guid).collect(Collectors.toSet()));
            asked = fabric.answering();
            asked.forEach(this::claimAndAdopt);
            calls.then(() -> address(fabric));
        }
    }

    /**
     * A newcomer yields. If both are at work, as when two fabrics are joined, the lower id wins.
     */
    private Optional<Claim> rivalIn(Fabric fabric) {
        List<Claim> claims = fabric.claims();
        boolean isAtWork = claims.stream().anyMatch(claim -> claim.managerId() == settings.id());
        return claims.stream()
                .filter(claim -> !isAtWork || claim.managerId() < settings.id())
                .min(Comparator.comparingLong(Claim::managerId));
    }

    private void claimAndAdopt(Node node) {
        int leaseMs = (int) (LEASE_SWEEPS * settings.sweepNs() / NS_PER_MS) + 1000;
        var claim = new Claim(settings.id(), leaseMs, settings.name());
        calls.tell(node, Vendor.CLAIM.request(Bytes.of(claim::writeTo)));
        NodeTable known = memory.tables.get(node.guid());
        if (known == null || !known.agreesWith(node.description())) {
            var table = new NodeTable();
            table.setUpPorts(node.description().upPorts());
            memory.tables.put(node.guid(), table);
            memory.installed = null;
            if (!table.agreesWith(node.description())) {
                Readings.managedRoutes(calls, node, table::put);
            }
        }
    }

    private void address(Fabric fabric) {
        Map<Node, Integer> cnas = memory.book.assign(fabric.answering(), this::isRouted);
        memory.book.takeChanges().ifPresent(book -> effects.accept(new Effect.Store(book)));
        for (Node node : fabric.answering()) {
            Integer cna = cnas.get(node);
            if (cna != null) {
                members.add(new Member(node, cna, requireNonNull(memory.tables.get(node.guid()))));
                giveAddresses(node, cna);
            }
        }
        calls.then(() -> route(fabric));
    }

    private boolean isRouted(int cna) {
        return memory.tables.values().stream().anyMatch(table -> !table.ways(cna).isEmpty());
    }

    private void giveAddresses(Node node, int cna) {
        Addresses held = node.description().addresses();
        if (node.description().isCnaFixed() && !node.isSwitch()) {
            return;
        }
        if (held.cna() != cna) {
            calls.ask(
                    node,
                    ScanPdu.setCna(node.guid(), cna),
                    _ -> calls.tell(node, ConfigMessage.write(Register.EID, cna)));
        }
        int upi = settings.registrationOf(node.guid()).upi();
        if (held.upi() != upi) {
            calls.tell(node, ConfigMessage.write(Register.UPI, upi));
        }
        if (!held.networks().equals(settings.networks())) {
            calls.tell(node, Vendor.SET_NETWORKS.request(Bytes.of(settings.networks()::writeTo)));
        }
    }

    private void route(Fabric fabric) {
        members.removeIf(member -> !member.node().answers());
        List<Node> nodes = members.stream().map(Member::node).toList();
        Topology topology;
        Layout layout;
        Tables tables;
        try {
            topology = fabric.topologyOf(nodes, new UsableLinks(fabric.cables()));
            layout =
                    new Layout(
                            nodes.stream().map(Node::guid).toList(),
                            members.stream().map(Member::cna).toList(),
                            topology.links(),
                            PortCnas.of(members, topology, diary));
            tables = layout.equals(memory.installed) ? null : settings.engine().route(topology);
        } catch (IllegalArgumentException tooLarge) {
            diary.problem("the routes stay as they are: " + tooLarge.getMessage());
            end();
            return;
        }
        if (tables == null) {
            start(topology);
            return;
        }
        needsAnother = true;
        memory.installed = null;
        Complaints.aboutLanes(nodes, tables, effects);
        var installation = new Installation(calls, members, layout.portCnas(), tables);
        installation.run(
                startNs,
                () -> {
                    memory.installed = nodes.stream().allMatch(Node::answers) ? layout : null;
                    if (installation.written() > 0) {
                        diary.note("routes written: " + installation.written());
                    }
                    start(topology);
                },
                this::end);
    }

    /** Switches come first, so that a host's first frame finds the fabric ready. */
    private void start(Topology topology) {
        for (int node = 0; node < members.size(); node++) {
            Member member = members.get(node);
            // A switch that is drained keeps its routes, for the frames that it still holds.
            if (topology.portCount(node) > 0) {
                Installation.write(calls, member, member.table().expired(startNs));
            }
        }
        startEach(topology, true);
        calls.then(
                () -> {
                    startEach(topology, false);
                    calls.then(() -> sumUp(topology));
                });
    }

    private void startEach(Topology topology, boolean isSwitch) {
        for (int index = 0; index < members.size(); index++) {
            Node node = members.get(index).node();
            String cna = Values.formatCna(members.get(index).cna());
            if (node.isSwitch() == isSwitch
                    && !node.description().isStarted()
                    && topology.portCount(index) > 0) {
                calls.ask(
                        node,
                        Vendor.START,
                        Bytes.NONE,
                        _ -> diary.note(node.name() + " has joined as " + cna));
            }
        }
    }

    private void sumUp(Topology topology) {
        long hosts = topology.nodes().filter(topology::isHost).count();
        diary.setState(
                false,
                "the fabric is routed by %s: switches %d, hosts %d, links %d"
                        .formatted(
                                settings.engine().label(),
                                topology.nodeCount() - hosts,
                                hosts,
                                topology.links().size()));
        end();
    }

    /** A node that has refused would only refuse again, so it waits for the next sweep. */
    private void end() {
        List<Node> refusing =
                asked.stream().filter(node -> node.trouble() == Node.Trouble.REFUSING).toList();
        refusing.forEach(node -> Complaints.aboutRefusal(node, diary));
        needsAnother = diary.endRound() || (needsAnother && refusing.isEmpty());
        isOver = true;
    }
}
