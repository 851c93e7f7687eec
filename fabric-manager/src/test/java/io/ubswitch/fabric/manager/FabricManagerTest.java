package io.ubswitch.fabric.manager;

import static io.ubswitch.fabric.manager.PaperFabric.MS;
import static io.ubswitch.fabric.manager.PaperFabric.SWEEP_NS;
import static io.ubswitch.fabric.manager.PaperFabric.settings;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.fabric.manager.FabricManager.Event;
import io.ubswitch.fabric.manager.ManagerSettings.Registration;
import io.ubswitch.fabric.manager.PaperFabric.Manager;
import io.ubswitch.fabric.manager.PaperFabric.PaperNode;
import io.ubswitch.fabric.routing.FabricCheck;
import io.ubswitch.fabric.routing.Findings;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.shell.LiveFabric;
import io.ubswitch.fabric.topology.Role;
import io.ubswitch.fabric.topology.Shapes;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Bytes;
import io.ubswitch.management.message.Claim;
import io.ubswitch.management.message.ConfigMessage;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.IpNetworks;
import io.ubswitch.management.message.ManagementFrames;
import io.ubswitch.management.message.Outcome;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.ScanPdu;
import io.ubswitch.management.message.Vendor;
import io.ubswitch.management.message.Way;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FabricManagerTest {
    /** Hosts h0 and h1 on leaf0, h2 and h3 on leaf1. A leaf's port n leads to spine n. */
    private final PaperFabric fabric = new PaperFabric(Shapes.leafSpine(2, 2, 2), 1);

    @Test
    void aFabricWithPortsOnlyGetsAddressesAndRoutes() {
        Manager manager = bringUp();
        assertSound(fabric, 4 * 3);
        assertThat(fabric.cnas().values())
                .containsExactlyInAnyOrder(
                        0x1000, 0x1001, 0x1002, 0x1003, 0x1004, 0x1005, 0x1006, 0x1007);
        assertThat(fabric.node("h3").addresses.upi()).isEqualTo(1);
        assertThat(fabric.node("leaf0").nextHopsTo("h3")).containsExactly("spine0", "spine1");
        assertThat(fabric.node("leaf0").upPorts.stream()).containsExactly(0, 1);
        assertThat(manager.log)
                .last()
                .isEqualTo("the fabric is routed by layered: switches 4, hosts 4, links 8");
    }

    @Test
    void theSameEventsGiveTheSameEffects() {
        fabric.loss = 0.05;
        Manager first = bringUp();
        fabric.node("spine0").kill();
        fabric.run(2 * SWEEP_NS);
        var second = new FabricManager(settings(1), Map.of());
        Stream<Event> log = first.events.stream().map(FabricManagerTest::throughBytes);
        assertThat(log.flatMap(event -> second.apply(event).stream()).toList())
                .hasSizeGreaterThan(100)
                .isEqualTo(first.effects);
    }

    @Test
    void sweepsOfAFabricAtRestWriteAndSayNothing() {
        Manager manager = bringUp();
        int lines = manager.log.size();
        fabric.routesWritten = 0;
        fabric.run(10 * SWEEP_NS);
        assertThat(fabric.routesWritten).isZero();
        assertThat(manager.log).hasSize(lines);
    }

    @ParameterizedTest
    @ValueSource(strings = {"spine0", "spine1"})
    void aDeadSpineIsRoutedAroundLongBeforeTheNextSweep(String spine) {
        Manager manager = bringUp();
        fabric.node(spine).kill();
        fabric.run(100 * MS);
        assertThat(manager.log).last().asString().endsWith("switches 3, hosts 4, links 6");
        assertThat(fabric.node("leaf1").nextHopsTo("h0")).hasSize(1).doesNotContain(spine);
        assertSound(fabric, 4 * 3);
    }

    @Test
    void aSweepFindsWhatALostEventDidNotTell() {
        bringUp();
        fabric.loss = 1;
        fabric.node("leaf1").setCut(0, true);
        fabric.loss = 0;
        fabric.run(100 * MS);
        assertThat(fabric.node("leaf0").nextHopsTo("h3")).containsExactly("spine0", "spine1");
        fabric.run(SWEEP_NS);
        assertThat(fabric.node("leaf0").nextHopsTo("h3")).containsExactly("spine1");
    }

    @Test
    void nothingIsSentThroughARestartedSwitchBeforeItHasItsRoutes() {
        Manager first = bringUp();
        first.stop();
        PaperNode spine = fabric.node("spine0");
        spine.kill();
        spine.start();
        fabric.run(3 * SWEEP_NS);
        assertThat(fabric.node("leaf0").nextHopsTo("h3")).containsExactly("spine1");

        fabric.onRoutesChanged = () -> assertSound(fabric, 4 * 3);
        fabric.manage("leaf0", settings(1), first.stored);
        fabric.run(100 * MS);
        assertThat(fabric.node("leaf0").nextHopsTo("h3")).containsExactly("spine0", "spine1");
    }

    @Test
    void aLinkThatOnlyFlappedIsUsedAgainWithoutAManager() {
        bringUp().stop();
        fabric.node("leaf0").setCut(0, true);
        fabric.node("leaf0").setCut(0, false);
        fabric.run(MS);
        assertThat(fabric.node("leaf0").nextHopsTo("h3")).containsExactly("spine0", "spine1");
    }

    @Test
    void aDrainedSpineIsAvoidedAndKeepsItsRoutes() {
        bringUp();
        PaperNode spine = fabric.node("spine0");
        fabric.onRoutesChanged = () -> assertSound(fabric, 4 * 3);
        spine.setDraining(0, true);
        fabric.run(100 * MS);
        assertThat(fabric.node("leaf1").nextHopsTo("h0")).containsExactly("spine1");
        spine.setDraining(1, true);
        fabric.run(5 * SWEEP_NS);
        assertThat(spine.nextHopsTo("h3")).containsExactly("leaf1");
        spine.setDraining(0, false);
        spine.setDraining(1, false);
        fabric.run(100 * MS);
        assertThat(fabric.node("leaf1").nextHopsTo("h0")).containsExactly("spine0", "spine1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aManagerThatReturnsAdoptsWhatItFinds(boolean hasItsFile) {
        fabric.nodes.stream().filter(node -> !node.name.equals("h0")).forEach(PaperNode::start);
        Manager first = fabric.manage("leaf0", settings(1), Map.of());
        fabric.run(100 * MS);
        fabric.node("h0").start();
        fabric.run(100 * MS);
        first.stop();
        Map<String, Integer> before = fabric.cnas();
        fabric.routesWritten = 0;
        Manager second = fabric.manage("spine1", settings(1), hasItsFile ? first.stored : Map.of());
        fabric.run(5 * SWEEP_NS);
        assertThat(fabric.routesWritten).isZero();
        assertThat(fabric.cnas()).isEqualTo(before);
        assertThat(second.stored).isEqualTo(first.stored);
    }

    @Test
    void addressesOutlastARestartOfEverythingInAnotherOrder() {
        Manager first = bringUp();
        Map<String, Integer> before = fabric.cnas();
        first.stop();
        fabric.nodes.forEach(PaperNode::kill);
        fabric.node("spine1").start();
        fabric.manage("spine1", settings(1), first.stored);
        for (PaperNode node : fabric.nodes.reversed().subList(1, fabric.nodes.size())) {
            node.start();
            fabric.run(50 * MS);
        }
        assertThat(fabric.cnas()).isEqualTo(before);
        assertSound(fabric, 4 * 3);
    }

    @Test
    void aRouteOutlastsItsHostForAWhile() {
        bringUp();
        fabric.node("h3").kill();
        fabric.run(NodeTable.LINGER_NS - MS);
        assertThat(fabric.node("leaf0").nextHopsTo("h3")).isNotEmpty();
        fabric.run(2 * SWEEP_NS);
        assertThat(fabric.node("leaf0").nextHopsTo("h3")).isEmpty();
    }

    @Test
    void staticAddressesStayAndRegisteredOnesAreGiven() {
        fabric.node("h0").staticCna = 0x1000;
        fabric.node("spine0").staticCna = 0xABCDEF;
        var registered =
                Map.of(
                        Guid.ofEndpoint("h0"), new Registration(0x300, 9),
                        Guid.ofEndpoint("h1"), new Registration(0x1001, 7));
        fabric.startAll().manage("leaf0", settings(1, true, registered), Map.of());
        fabric.run(100 * MS);
        assertThat(fabric.cnas()).containsEntry("h0", 0x1000).containsEntry("spine0", 0xABCDEF);
        assertThat(fabric.cnas().values()).doesNotHaveDuplicates();
        assertThat(fabric.node("h1").addresses)
                .isEqualTo(new Addresses(0x1001, 7, IpNetworks.DEFAULT));
        assertSound(fabric, 4 * 3);
    }

    @Test
    void aNewcomerCannotTakeAnAddressThatIsInUse() {
        Manager manager = bringUp();
        fabric.node("h3").kill();
        fabric.node("h3").staticCna = fabric.cnas().get("h0");
        fabric.node("h3").start();
        fabric.run(100 * MS);
        assertThat(fabric.node("leaf0").nextHopsTo("h0")).containsExactly("h0");
        assertThat(manager.log)
                .anyMatch(line -> line.startsWith("h3 is left out, since h0 has its CNA 0x00100"));
    }

    @Test
    void aNodeThatCannotBeStartedDoesNotKeepTheManagerBusy() {
        fabric.node("h0").staticCna = 0x101;
        fabric.node("h3").staticCna = 0x101;
        assertRests(bringUp());
    }

    @Test
    void aSwitchWithoutLinksDoesNotKeepItsManagerBusy() {
        fabric.node("leaf0").start();
        assertRests(fabric.manage("leaf0", settings(1), Map.of()));
    }

    @Test
    void aSwitchThatRefusesItsRoutesIsReportedAndTriedAgainAtEachSweep() {
        fabric.onRequest =
                (node, request) ->
                        node.name.equals("spine1") && isA(Vendor.WRITE_ROUTES, request)
                                ? request.reply(node.guid(), Outcome.OUT_OF_RESOURCES, Bytes.NONE)
                                : null;
        Manager manager = bringUp();
        assertRests(manager);
        assertThat(manager.log).filteredOn(line -> line.startsWith("spine1 refuses")).hasSize(1);
        fabric.onRequest = (_, _) -> null;
        fabric.run(SWEEP_NS);
        assertSound(fabric, 4 * 3);
    }

    @Test
    void aReplyCountsOnlyFromTheNodeThatWasAsked() {
        Manager manager = bringUp();
        int lines = manager.log.size();
        fabric.onRequest =
                (node, request) -> {
                    manager.receive(
                            request.reply(
                                    Guid.ofEndpoint("stranger"), Outcome.BAD_CODE, Bytes.NONE));
                    return null;
                };
        fabric.run(2 * SWEEP_NS);
        assertThat(manager.log).hasSize(lines);
    }

    @Test
    void aHostThatComesFromAnotherFabricBringsNoRival() throws Exception {
        Manager manager = bringUp();
        var claim = new Claim(0, 60_000, "elsewhere");
        ConfigMessage message = Vendor.CLAIM.request(Bytes.of(claim::writeTo));
        ScanPdu request = ScanPdu.carrying(Guid.ofEndpoint("h0"), message);
        fabric.gatewayAt("h0")
                .exchange(List.of(ScanPacket.request(List.of(), List.of(), request)), 0);
        fabric.node("spine0").kill();
        fabric.run(100 * MS);
        assertThat(manager.log).last().asString().endsWith("switches 3, hosts 4, links 6");
    }

    @Test
    void aManagerWhoseSwitchOnceStalledStillResendsToIt() {
        Manager manager = bringUp();
        manager.repliesToLose = Integer.MAX_VALUE;
        fabric.run(2 * SWEEP_NS);
        manager.repliesToLose = 0;
        fabric.run(2 * SWEEP_NS);
        manager.repliesToLose = 2;
        fabric.node("spine0").kill();
        fabric.run(300 * MS);
        assertThat(manager.log).last().asString().endsWith("switches 3, hosts 4, links 6");
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void noDamagedReplyStopsTheManager(long seed) {
        var random = new Random(seed);
        Manager first = bringUp();
        first.stop();
        Manager manager = fabric.manage("leaf0", settings(1), first.stored);
        manager.damage =
                reply -> {
                    byte[] body = new byte[reply.body().remaining()];
                    reply.body().get(body);
                    if (body.length > 0 && random.nextInt(8) == 0) {
                        body[random.nextInt(body.length)] ^= (byte) (1 << random.nextInt(8));
                    }
                    return reply.reply(reply.guid(), reply.operand(), ByteBuffer.wrap(body));
                };
        fabric.run(SWEEP_NS);
        manager.damage = UnaryOperator.identity();
        fabric.run(5 * SWEEP_NS);
        assertSound(fabric, 4 * 3);
    }

    @Test
    void onlyListedNodesAreAdmitted() {
        var listed = new HashMap<Guid, Registration>();
        fabric.nodes.forEach(node -> listed.put(node.guid(), Registration.USUAL));
        listed.remove(Guid.ofEndpoint("h1"));
        listed.remove(Guid.ofSwitch("spine1"));
        Manager manager = fabric.startAll().manage("leaf0", settings(1, false, listed), Map.of());
        fabric.run(3 * SWEEP_NS);
        assertThat(fabric.cnas()).containsEntry("h1", 0).containsEntry("spine1", 0);
        assertThat(fabric.node("leaf0").nextHopsTo("h3")).containsExactly("spine0");
        assertThat(manager.log)
                .containsOnlyOnce(
                        "the node "
                                + Guid.ofEndpoint("h1")
                                + " on port 3 of leaf0 is not admitted; list its name or GUID under"
                                + " 'nodes'");
    }

    @Test
    void twoNodesOfOneNameAreReported() {
        fabric.node("h3").name = "h0";
        assertThat(bringUp().log).anyMatch(line -> line.contains("of leaf1 has the GUID of h0"));
        assertThat(fabric.node("leaf1").nextHopsTo("h0")).containsExactly("spine0", "spine1");
    }

    @Test
    void aFrozenHostHoldsUpNoRepairAndKeepsItsRoute() {
        Manager manager = bringUp();
        fabric.node("h1").isFrozen = true;
        fabric.run(SWEEP_NS + 1000 * MS);
        fabric.node("spine0").kill();
        fabric.run(200 * MS);
        assertThat(manager.log)
                .anyMatch(line -> line.contains("on port 3 of leaf0 does not answer"));
        assertThat(manager.log).last().asString().endsWith("switches 3, hosts 3, links 5");
        assertThat(fabric.node("leaf0").nextHopsTo("h1")).containsExactly("h1");
    }

    @Test
    void aSecondManagerStandsByUntilTheFirstStops() {
        Manager first = bringUp();
        Manager second = fabric.manage("leaf1", settings(0), Map.of());
        fabric.run(10 * SWEEP_NS);
        assertThat(second.log)
                .containsExactly(
                        "another fabric manager, m1, is in charge; this one stands by until it"
                                + " stops");
        first.stop();
        fabric.routesWritten = 0;
        fabric.run(5 * SWEEP_NS);
        assertThat(second.log).last().asString().startsWith("the fabric is routed");
        assertThat(fabric.routesWritten).isZero();
    }

    @Test
    void ofTwoManagersThatStartTogetherOneRemains() {
        fabric.startAll();
        List<Manager> both =
                List.of(
                        fabric.manage("leaf0", settings(2), Map.of()),
                        fabric.manage("leaf1", settings(1), Map.of()));
        fabric.run(5 * SWEEP_NS);
        assertThat(both)
                .filteredOn(manager -> manager.log.getLast().contains("stands by"))
                .hasSize(1);
        assertSound(fabric, 4 * 3);
    }

    @Test
    void aHostWithTwoPortsLearnsWhichLeadsWhere() {
        Topology.Builder builder = Topology.builder();
        int both = builder.add("both", Role.HOST);
        int left = builder.add("left", Role.SWITCH);
        int right = builder.add("right", Role.SWITCH);
        builder.link(both, left).link(both, right).link(left, right);
        builder.link(builder.add("far", Role.HOST), right);
        var twoPorts = new PaperFabric(builder.build(), 1).startAll();
        twoPorts.manage("left", settings(1), Map.of());
        twoPorts.run(100 * MS);
        assertThat(twoPorts.node("both").nextHopsTo("far")).containsExactly("right");
        twoPorts.node("right").setDraining(0, true);
        twoPorts.run(100 * MS);
        assertThat(twoPorts.node("both").nextHopsTo("far")).containsExactly("left");
    }

    @Test
    void aPortCnaGoesTheWayOfItsSwitchAndIsGivenToNoNode() {
        fabric.node("h3").portCnas = Map.of(0, 0x1002);
        bringUp();
        assertThat(fabric.cnas().values()).doesNotContain(0x1002);
        fabric.node("spine0").kill();
        fabric.run(5 * SWEEP_NS);
        assertThat(fabric.node("leaf0").lookUp(0x1002)).containsExactly(new Way(1, 1));
        assertThat(fabric.node("spine1").lookUp(0x1002)).containsExactly(new Way(1, 1));
        assertThat(fabric.node("leaf1").lookUp(0x1002)).containsExactly(new Way(3, 1));
        fabric.node("h3").kill();
        fabric.run(5 * SWEEP_NS);
        assertThat(fabric.node("leaf1").lookUp(0x1002)).isEmpty();
    }

    @Test
    void aDrainingLinkThatHostsNeedIsStillRouted() {
        fabric.node("leaf1").drainingPorts.set(0, 4);
        bringUp();
        assertSound(fabric, 4 * 3);
        assertThat(fabric.cnas().values()).doesNotContain(0);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void aTorusSettlesAfterLossRestartsAndCuts(long seed) {
        var torus = new PaperFabric(Shapes.torus(List.of(3, 3), 1), seed).startAll();
        PaperNode home = torus.nodes.getLast();
        torus.loss = 0.03;
        torus.manage(home.name, settings(1), Map.of());
        var random = new Random(seed);
        for (int step = 0; step < 12; step++) {
            PaperNode victim = torus.nodes.get(random.nextInt(torus.nodes.size() - 1));
            victim.setCut(0, true);
            torus.run(random.nextLong(100 * MS));
            victim.kill();
            victim.setCut(0, false);
            victim.start();
            torus.run(random.nextLong(300 * MS));
        }
        torus.loss = 0;
        torus.run(2 * SWEEP_NS);
        assertSound(torus, 9 * 8);
        assertThat(torus.cnas().values()).doesNotHaveDuplicates().doesNotContain(0);
    }

    @Test
    void largeTablesAndManyPortsAreWrittenAndReadBackInPages() throws Exception {
        var wide = new PaperFabric(Shapes.leafSpine(2, 2, 130), 1).startAll();
        Manager first = wide.manage("spine0", settings(1), Map.of());
        wide.run(200 * MS);
        first.stop();
        wide.routesWritten = 0;
        wide.manage("spine0", settings(1), first.stored);
        wide.run(200 * MS);
        assertThat(wide.routesWritten).isZero();

        LiveFabric live = LiveFabric.survey(wide.gatewayAt("leaf1"));
        Findings findings = FabricCheck.of(live.readTables());
        assertThat(findings.pairs()).isEqualTo(260 * 259);
        assertThat(findings.isSound()).isTrue();
        assertThat(live.readPorts().values().stream().mapToInt(Map::size).sum()).isEqualTo(2 * 264);
    }

    @Test
    void readingALiveFabricShowsARouteThatIsMissing() throws Exception {
        bringUp().stop();
        fabric.node("spine1").routes.remove(fabric.cnas().get("h3"));
        Tables tables = LiveFabric.survey(fabric.gatewayAt("leaf0")).readTables();
        assertThat(FabricCheck.of(tables).unreachablePairs()).isEqualTo(2);
    }

    private Manager bringUp() {
        Manager manager = fabric.startAll().manage("leaf0", settings(1), Map.of());
        fabric.run(100 * MS);
        return manager;
    }

    /** A round sends a few requests to each node. */
    private void assertRests(Manager manager) {
        fabric.run(SWEEP_NS / 2);
        int before = manager.effects.size();
        fabric.run(SWEEP_NS);
        assertThat(manager.effects.size() - before).isBetween(1, 10 * fabric.nodes.size());
    }

    /** As a replica would get it. */
    private static Event throughBytes(Event event) {
        var frames = new ManagementFrames();
        return new Event(
                event.nowNs(),
                event.isNewGateway(),
                event.arrived().stream().map(frames::write).map(frames::readScan).toList());
    }

    private static boolean isA(Vendor kind, ScanPdu request) {
        return request.command() == ScanPdu.CARRY
                && Vendor.of(ConfigMessage.read(request.body())) == kind;
    }

    private static void assertSound(PaperFabric fabric, long pairs) {
        Findings findings = FabricCheck.of(fabric.tables());
        assertThat(findings.isSound()).as(findings.toString()).isTrue();
        assertThat(findings.pairs()).isEqualTo(pairs);
    }
}
