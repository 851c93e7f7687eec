package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.management.message.Bytes;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.Outcome;
import io.ubswitch.management.message.RoutePage;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.ScanPdu;
import io.ubswitch.management.message.Vendor;
import io.ubswitch.management.message.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two switches in a line, with a manager on the near one. */
class FabricMemberTest {
    private static final Guid FAR = Guid.ofSwitch("far");

    private final Bench near = new Bench();
    private final Bench far = new Bench(near.fabric);
    private final Host sender = near.udpHost();
    private final Host trunk = near.trunkTo(far);
    private final Host stalled = far.udpHost();
    private final Host other = far.udpHost();
    private final List<ScanPacket> replies = new ArrayList<>();
    private FabricMember nearMember;
    private FabricMember farMember;
    private RouteLayers farRoutes;

    @BeforeEach
    void start() {
        near.queueTimeoutNs = SwitchSettings.NO_TIMEOUT;
        far.queueTimeoutNs = SwitchSettings.NO_TIMEOUT;
        near.fabric.start();
        near.route(Prefix.DEFAULT, trunk);
        farRoutes = new RouteLayers(far.core);
        farRoutes.setStatics(RouteTable.EMPTY);
        nearMember =
                new FabricMember(
                        near.core, Guid.ofSwitch("near"), new RouteLayers(near.core), replies::add);
        farMember = new FabricMember(far.core, FAR, farRoutes, _ -> {});
    }

    @Test
    void aRepairGetsThroughTheJamThatItEnds() {
        install(0x500, stalled);
        stalled.stalledLanes = 1;
        sender.send(1000, serial -> frame().length(1000).serial(serial).to(0x500));
        near.run(100 * MS);
        assertThat(sender.unsentFrames()).isPositive();
        assertThat(trunk.port().counters().get(PortCounter.QUEUED_BYTES)).isPositive();

        install(0x501, other);
        assertThat(trunk.port().counters().get(PortCounter.QUEUED_BYTES)).isPositive();
        assertThat(farMember.lookUp(0x501)).containsExactly(new Way(other.index, 1));
    }

    @Test
    void aRouteServesTheCnaAndBothIpAddressesUnlessAStaticOneHidesIt() {
        install(0x500, other);
        var toStalled = new Paths(List.of(new Paths.Path(stalled.index, 1, 1)));
        farRoutes.setStatics(
                RouteTable.EMPTY
                        .with(Prefix.cna(0x500, 24), toStalled)
                        .with(Prefix.DEFAULT, toStalled));
        install(0x500, other);
        sendToAllAddresses();
        assertThat(stalled.received).hasSize(1);
        assertThat(other.received).hasSize(2);

        farRoutes.setStatics(RouteTable.EMPTY);
        sendToAllAddresses();
        assertThat(other.received).hasSize(2 + 3);
    }

    private void sendToAllAddresses() {
        sender.send(frame().to(0x500));
        sender.send(frame().to("10.0.5.0"));
        sender.send(frame().to("fd00::500"));
        near.run(5 * MS);
    }

    /** Sends the route once, and requires its reply. */
    private void install(int cna, Host via) {
        var page = new RoutePage(new TreeMap<>(Map.of(cna, List.of(new Way(via.index, 1)))));
        ScanPdu request =
                ScanPdu.carrying(FAR, Vendor.WRITE_ROUTES.request(Bytes.of(page::writeTo)));
        replies.clear();
        nearMember.submit(
                ScanPacket.request(List.of(trunk.index), List.of(trunk.otherEnd.index), request),
                near.fabric.nowNs);
        serve(far, farMember);
        serve(near, nearMember);
        assertThat(replies).map(reply -> reply.pdu().operand()).containsExactly(Outcome.SUCCESS);
    }

    private static void serve(Bench bench, FabricMember member) {
        bench.run(MS);
        bench.core
                .localNode()
                .poll(
                        (port, buffer, offset, length) ->
                                member.onFrame(
                                        port, buffer.asSlice(offset, length), bench.fabric.nowNs));
    }
}
