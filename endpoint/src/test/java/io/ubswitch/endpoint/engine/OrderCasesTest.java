package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.MTU;
import static io.ubswitch.endpoint.engine.ScriptedPeer.SEGMENT;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The worked cases of sections 7.3.2 and 7.3.3: who waits for what, in each service mode. */
class OrderCasesTest {
    private static final String ALLOC =
            "0318FFFF 11100005 0000000000000000 00000000 00000000 DEADBEEF";
    private static final String NOTIFY = "0000000000001100 00000100 DEADBEEF 1122334455667788";

    /** Table 7-13. A request's number is its length less one. */
    @Test
    void case05UnderRoiTheInitiatorHoldsBack() {
        var peer = ScriptedPeer.connected(ServiceMode.ROI, TransportMode.RTP);
        postTable(peer);
        assertThat(requests(peer)).containsExactly("T0 03180000 10", "T2 06180001 00");
        peer.operation("12000001 00100400 00000000 00000000 112233");
        assertThat(requests(peer)).containsExactly("T3 03180002 00", "T4 06180003 00");
        peer.operation("12000003 00100400 00000000 00000000 1122334455");
        assertThat(requests(peer)).isEmpty();
        assertThat(peer.node.ids()).containsExactly(2L, 4L);
        peer.operation("11000000 00100400");
        assertThat(requests(peer)).containsExactly("T1 03180004 20");
    }

    @ParameterizedTest
    @EnumSource(names = {"ROT", "ROL"})
    void case06ElsewhereOnlyTheFenceHoldsBack(ServiceMode mode) {
        var peer = initiator(mode, TransportMode.RTP);
        postTable(peer);
        assertThat(requests(peer))
                .containsExactly("T0 03180000 10", "T1 03180001 20", "T2 06180002 00");
        peer.operation("12000002 00100400 00000000 00000000 112233");
        assertThat(requests(peer)).containsExactly("T3 03180003 00", "T4 06180004 00");
    }

    @ParameterizedTest
    @EnumSource(names = {"RTP", "CTP"})
    void case06ARotTargetRunsAnEarlySoInItsTurn(TransportMode transport) {
        var peer = rotTarget(transport);
        peer.operation("03180001 20200001 0000000000001000 00000100 00000001 DEADBEEF 11");
        peer.operation(
                "06180002 00200001 00000000 00000000 0000000000001000 00000100 00000001 DEADBEEF");
        assertThat(peer.transactions())
                .containsExactly(hex("12000002 00200005 00000000 00000000 00"));
        peer.operation("03180000 10200001 0000000000001000 00000100 00000002 DEADBEEF AAAA");
        assertThat(peer.transactions()).containsExactly("1100000001200005");
        assertThat(peer.memory(0, 2)).isEqualTo("11AA");
    }

    @ParameterizedTest(name = "TAACK {0} first")
    @ValueSource(ints = {0, 1})
    void case07UnderRoiTheNotificationWaitsForAllTaacks(int first) {
        var peer = initiator(ServiceMode.ROI, TransportMode.RTP);
        postNotify(peer, 2 * 65_536 + 1);
        assertThat(slices(peer)).containsExactly("0318000010100400", "0318000110100400");
        peer.operation(hex("1100%04X 00100400", first));
        assertThat(slices(peer)).isEmpty();
        peer.operation(hex("1100%04X 00100400", 1 - first));
        assertThat(peer.transactions())
                .containsExactly(
                        hex(
                                "05180002 20100400 0000000000021000 01234500 00000001"
                                        + " 0000000000001100 01234500 DEADBEEF 1122334455667788"
                                        + " DEADBEEF 00"));
        assertThat(peer.results()).isEmpty();
        peer.operation("11000002 00100400");
        assertThat(peer.results()).containsExactly(Syndrome.NONE);
    }

    @Test
    void case08UnderRotTheNotificationLeavesAtOnce() {
        var peer = initiator(ServiceMode.ROT, TransportMode.RTP);
        postNotify(peer, 2 * 65_536 + 1);
        assertThat(slices(peer))
                .containsExactly("0318000010200064", "0318000110200064", "0518000220200064");
    }

    @ParameterizedTest
    @EnumSource(names = {"RTP", "CTP"})
    void case08ARotTargetNotifiesAfterAllTheData(TransportMode transport) {
        var peer = rotTarget(transport);
        peer.node.receive(1, 0, 1);
        peer.operation(
                "05180002 20200001 0000000000001002 00000100 00000001" + NOTIFY + "DEADBEEF CC");
        peer.operation("03180001 10200001 0000000000001001 00000100 00000001 DEADBEEF BB");
        assertThat(peer.memory(0, 3) + peer.memory(0x100, 8)).isEqualTo("00BB00" + "00".repeat(8));
        peer.operation("03180000 10200001 0000000000001000 00000100 00000001 DEADBEEF AA");
        assertThat(peer.memory(0, 3) + peer.memory(0x100, 8)).isEqualTo("AABBCC8877665544332211");
        assertThat(peer.transactions())
                .containsExactly("1100000100200005", "1100000000200005", "1100000200200005");
        assertThat(peer.results()).as("the target has no completion").isEmpty();
    }

    @Test
    void case09UnderRolOverRtpTheStatusRidesInTpacks() {
        var peer = initiator(ServiceMode.ROL, TransportMode.RTP);
        postNotify(peer, 2 * 65_536 + 1);
        assertThat(slices(peer))
                .containsExactly("0318000010100400", "0318000110100400", "0518000220100400");
        peer.respond(31, "A2");
        assertThat(peer.results()).isEmpty();
        peer.respond(32, "A2");
        assertThat(peer.results()).containsExactly(Syndrome.NONE);

        peer.operation(
                "05180002 20100005 0000000000001002 00000100 00000001" + NOTIFY + "DEADBEEF CC");
        assertThat(peer.sent()).containsExactly(hex("02 00 000102 030405 00 000000 A2 000000"));
    }

    @ParameterizedTest(name = "No_TAACK {0}")
    @CsvSource({"false, 1, 2", "true, 9, A"})
    void case09UnderRolOverCtpTaacksComeUnlessDeclined(boolean skips, String ro, String so) {
        var framing = new Framing(TransportMode.CTP, HeaderFormat.CNA16, 1);
        Service usual =
                ScriptedPeer.service(
                        ServiceMode.ROL, framing, Retransmission.SELECTIVE, Signal.NONE);
        var peer =
                new ScriptedPeer(0, 0, new Service(ServiceMode.ROL, usual.profile(), skips, 7, 6));
        postNotify(peer, 2 * MTU + 1);
        List<String> slices = new ArrayList<>(slices(peer));
        if (!skips) {
            // Unlike the worked case it waits, since CTP would hide a lost slice from the target.
            assertThat(slices).hasSize(2);
            peer.operation("11000000 01100400");
            slices.addAll(slices(peer));
        }
        assertThat(slices)
                .containsExactly(
                        "03180000" + ro + "0100400",
                        "03180001" + ro + "0100400",
                        "05180002" + so + "0100400");
        assertThat(peer.results()).hasSize(skips ? 1 : 0);

        peer.operation(
                "05180002"
                        + so
                        + "0100005 0000000000001002 00000100 00000001"
                        + NOTIFY
                        + "DEADBEEF CC");
        assertThat(peer.transactions()).isEqualTo(skips ? List.of() : List.of("1100000200100005"));
        assertThat(peer.memory(0x100, 8)).isEqualTo("8877665544332211");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "11080064 00100005, 0318000110200064, 20",
        "11000000 00100005, 0318000110100005, 10"
    })
    void case18TheFirstRequestAsksForAContext(String reply, String later, String type) {
        var peer = ScriptedPeer.connected(ServiceMode.ROT, TransportMode.RTP);
        var jetty = new WorkQueues(5, peer.node.jettySettings());
        for (int id = 0; id < 2; id++) {
            peer.post(jetty.newRequest(TaOpcode.WRITE, id, peer.node.region, 0, 1).to(SEGMENT, 0));
        }
        assertThat(slices(peer)).containsExactly("0318000011100005");
        peer.operation(reply);
        assertThat(slices(peer)).containsExactly(later);
        peer.operation("11000001 00" + type + "0005");
        assertThat(peer.results()).containsExactly(Syndrome.NONE, Syndrome.NONE);
    }

    @Test
    void case18TheTargetGrantsAContextAndAnswersWithTheRcid() {
        var peer = ScriptedPeer.connected(ServiceMode.ROT, TransportMode.RTP);
        for (int rcId = 0x1001; rcId < 0x1000 + 100; rcId++) {
            peer.operation(ALLOC.replace("100005", hex("1%05X", rcId)));
        }
        peer.sent();
        peer.operation(ALLOC);
        peer.operation("03180000 20200064 0000000000001000 00000100 00000001 DEADBEEF 11");
        peer.operation("03180001 20200065 0000000000001000 00000100 00000001 DEADBEEF 22");
        assertThat(peer.transactions())
                .containsExactly("1108006400100005", "1100000000200005", "1100000162200065");
        assertThat(peer.node.refusals()).containsExactly(Syndrome.SEQUENCE_CONTEXT_UNKNOWN);
    }

    @Test
    void rotHasNoWriteback() {
        var peer = rotTarget(TransportMode.RTP);
        peer.operation("17180000 10200001 0000000000001000 00000100 00000001 DEADBEEF 11");
        peer.operation("03180001 20200001 0000000000001001 00000100 00000001 DEADBEEF 22");
        assertThat(peer.transactions()).containsExactly("1100000061200005", "1100000100200005");
        assertThat(peer.memory(0, 2)).isEqualTo("0022");
    }

    /** Its next TASSN is 0, and under ROT it has sequence context 100. */
    private static ScriptedPeer initiator(ServiceMode mode, TransportMode transport) {
        var peer = ScriptedPeer.connected(mode, transport);
        if (mode == ServiceMode.ROT) {
            peer.node.jetty.nextTassn = 0xFFFF;
            peer.node.write(9, 0, SEGMENT, 0, 1);
            peer.sent();
            peer.operation("11080064 00100400");
            assertThat(peer.results()).containsExactly(Syndrome.NONE);
        }
        return peer;
    }

    /** It has given sequence context 1, from TASSN 0 on, to RCID 5. */
    static ScriptedPeer rotTarget(TransportMode transport) {
        var peer = ScriptedPeer.connected(ServiceMode.ROT, transport);
        peer.operation(ALLOC);
        assertThat(peer.transactions()).containsExactly("1108000100100005");
        return peer;
    }

    private static void postTable(ScriptedPeer peer) {
        int[] orders = {Btah.ODR_RO, Btah.ODR_SO, Btah.ODR_NO, Btah.ODR_NO, Btah.ODR_NO};
        for (int t = 0; t < orders.length; t++) {
            Work work = peer.work(t == 2 || t == 4 ? TaOpcode.READ : TaOpcode.WRITE, t, t + 1);
            work.order = orders[t];
            work.isFenced = t == 3;
            work.completesInOrder = false;
            peer.post(work);
        }
    }

    private static void postNotify(ScriptedPeer peer, int length) {
        peer.post(
                peer.work(TaOpcode.WRITE_WITH_NOTIFY, 1, length)
                        .telling(SEGMENT, 0x100, 0x1122334455667788L));
    }

    private static List<String> requests(ScriptedPeer peer) {
        return peer.transactions().stream()
                .map(
                        packet ->
                                "T%d %s %s"
                                        .formatted(
                                                packet.charAt(packet.indexOf("DEADBEEF") - 1) - '1',
                                                packet.substring(0, 8),
                                                packet.substring(8, 10)))
                .toList();
    }

    /** The BTAH of each slice. */
    private static List<String> slices(ScriptedPeer peer) {
        return peer.transactions().stream()
                .map(packet -> packet.substring(0, 16))
                .distinct()
                .toList();
    }
}
