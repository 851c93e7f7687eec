package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.JETTY;
import static io.ubswitch.endpoint.engine.ScriptedPeer.MTU;
import static io.ubswitch.endpoint.engine.ScriptedPeer.SEGMENT;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.GroupPolicy;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The worked cases of chapter 7, sent and received; 5 to 9 and 18 are in OrderCasesTest. */
class TransactionCasesTest {
    private final ScriptedPeer peer = ScriptedPeer.connected(0);
    private final Node node = peer.node;

    @ParameterizedTest(name = "status {0}")
    @CsvSource({
        "00, NONE",
        "A0, NONE",
        "61, REMOTE_UNSUPPORTED",
        "62, REMOTE_ABORT",
        "63, RESPONSE_INVALID",
        "80, RESPONSE_INVALID"
    })
    void case01And02AWriteAndItsTaack(String status, Syndrome result) {
        postSampleWrite();
        assertThat(peer.transactions())
                .containsExactly(
                        hex(
                                "03181234 101ABCDE 00000000 00001000 01234500 00000004 DEADBEEF"
                                        + " 2A000000"));
        peer.operation("11001234 " + status + "1ABCDE");
        peer.sent();
        assertThat(node.results()).containsExactly(result);
    }

    @ParameterizedTest(name = "status {0}")
    @CsvSource({"2C, 8192000", "40, 2000", "3F, 1048576000"})
    void case02RnrAndPageFaultAreRetriedAfterTheirTimer(String status, long waitNs) {
        postSampleWrite();
        peer.sent();
        peer.acknowledge(0);
        peer.operation("11001234 " + status + "1ABCDE");
        peer.sent();
        peer.nowNs += waitNs - 1;
        assertThat(peer.transactions()).isEmpty();
        peer.nowNs++;
        assertThat(peer.transactions()).singleElement().asString().startsWith("03181234121ABCDE");
    }

    @Test
    void retriesTakeTheLongestWaitThatWasAskedFor() {
        node.write(1, 0, SEGMENT, 0, 1);
        node.write(2, 0, SEGMENT, 0, 1);
        peer.sent();
        peer.acknowledge(1);
        peer.operation("11000000 20100400");
        peer.operation("11000001 2C100400");
        peer.sent();
        peer.nowNs += 8_191_999;
        assertThat(peer.transactions()).isEmpty();
        peer.nowNs++;
        assertThat(peer.transactions()).isNotEmpty();
    }

    @Test
    void case15ALongWriteIsSlicedAt64Kib() {
        node.write(1, 0, SEGMENT, 0, 1 << 20);
        List<String> packets = peer.transactions();
        assertThat(packets).hasSize(256);
        for (int k = 0; k < 256; k++) {
            assertThat(packets.get(k))
                    .startsWith(
                            hex(
                                    "0318%04X 10100400 %016X 01234500 00010000",
                                    k / 16, 0x1000 + k * MTU))
                    .hasSize(2 * (28 + MTU));
        }
    }

    @Test
    void aMessageHasOneTassnAndOffsetsInKib() {
        node.send(1, 0, 10_000, JETTY);
        String headers = "00180000 58100400 00000020 %08X DEADBEEF";
        assertThat(peer.transactions())
                .containsExactly(
                        hex(headers, 0) + "00".repeat(4096),
                        hex(headers, 4) + "00".repeat(4096),
                        hex(headers, 8) + "00".repeat(1808));
    }

    @Test
    void aReadAsksForEachSliceAtItsOffset() {
        node.read(1, 0, SEGMENT, 0, 65_538);
        assertThat(peer.transactions())
                .containsExactly(
                        hex(
                                "06180000 10100400 00000000 00000000 0000000000001000 01234500"
                                        + " 00010000 DEADBEEF"),
                        hex(
                                "06180001 10100400 00000000 00000040 0000000000011000 01234500"
                                        + " 00000002 DEADBEEF"));
        peer.operation("12000001 00100400 00000000 00000040 1122");
        peer.sent();
        assertThat(node.bytes[65_537]).isEqualTo((byte) 0x22);
        assertThat(node.done).isEmpty();
    }

    @Test
    void aReadResponseEchoesTheTaidAndStepsTheOffset() {
        node.bytes[MTU] = 0x55;
        peer.operation(
                "06180007 10100005 00000BAD 00000040 0000000000001000 00000100 00001001 DEADBEEF");
        assertThat(peer.transactions())
                .containsExactly(
                        hex("12000007 00100005 00000BAD 00000040") + "00".repeat(MTU),
                        hex("12000007 00100005 00000BAD 00000044 55"));
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource({
        "12000000 00100400 00000000 00000000 11, RESPONSE_LENGTH_MISMATCH",
        "12000000 00100400 00000000 00000000 112233, RESPONSE_LENGTH_MISMATCH",
        "12000000 00100400 00000000 00000001 1122, RESPONSE_LENGTH_MISMATCH",
        "12040000 00100400 00000000 00000000 1122, RESPONSE_POISONED",
        "12000000 00100400 00000000, RESPONSE_INVALID",
        "11000000 00100400, RESPONSE_INVALID"
    })
    void aBadReadResponseStoresNothing(String response, Syndrome result) {
        node.read(1, 0, SEGMENT, 0, 2);
        peer.sent();
        peer.operation(response);
        peer.sent();
        assertThat(node.results()).containsExactly(result);
        assertThat(Arrays.copyOf(node.bytes, 2048)).containsOnly(0);
    }

    @ParameterizedTest(name = "status {0}")
    @ValueSource(strings = {"09", "A9"})
    void case10AMergedTaackCompletesTenSlices(String status) {
        for (int id = 0; id < 12; id++) {
            node.write(id, 0, SEGMENT, 0, 1);
        }
        peer.sent();
        peer.operation("11000000" + status + "100400");
        assertThat(peer.results()).hasSize(10).containsOnly(Syndrome.NONE);
    }

    @Test
    void case10TheTargetMergesAcrossTheWrap() {
        IntStream.of(0xFFFE, 0xFFFF, 0, 1).forEach(tassn -> peer.operation(write(tassn)));
        assertThat(peer.transactions()).containsExactly("1100FFFE03100005");
    }

    @Test
    void case10AMergedTaackCompletesSlicesAcrossTheWrap() {
        node.jetty.nextTassn = 0xFFFE;
        for (int id = 0; id < 5; id++) {
            node.write(id, 0, SEGMENT, 0, 1);
        }
        peer.sent();
        peer.operation("1100FFFE 03100400");
        peer.sent();
        assertThat(node.ids()).containsExactly(0L, 1L, 2L, 3L);
    }

    @Test
    void case11SuccessesAreMergedAroundAnRnr() {
        peer.operation(write(4));
        peer.operation(write(5));
        peer.operation(send(6, "58"));
        peer.operation(write(7));
        assertThat(peer.transactions())
                .containsExactly("1100000401100005", "1100000626100005", "1100000700100005");
    }

    @Test
    void aTaackCoversAtMost32() {
        for (int tassn = 0; tassn < 33; tassn++) {
            peer.operation(write(tassn));
        }
        assertThat(peer.transactions()).containsExactly("110000001F100005", "1100002000100005");
    }

    @Test
    void aMessageCannotPassOneThatWasRefused() {
        peer.operation(send(1, "58"));
        node.receive(10, 0, 1);
        node.receive(11, 1, 1);
        peer.operation(send(2, "58"));
        peer.operation(send(1, "5A"));
        peer.operation(send(2, "5A"));
        assertThat(peer.transactions())
                .containsExactly("1100000126100005", "1100000226100005", "1100000101100005");
        assertThat(Arrays.copyOf(node.bytes, 2)).containsExactly(1, 2);
    }

    @Test
    void case01And02TheTargetAnswersAWrite() {
        String write = "0318%04X 101ABCDE 00000000 00001000 00000100 00000004 %s 2A000001";
        peer.operation(hex(write, 0x1234, "DEADBEEE"));
        node.region.setResident(false);
        peer.operation(hex(write, 0x1234, "DEADBEEF"));
        assertThat(peer.memory(0, 4)).isEqualTo("00000000");
        node.region.setResident(true);
        peer.operation(hex(write, 0x1234, "DEADBEEF"));
        assertThat(peer.transactions())
                .containsExactly("11001234621ABCDE", "11001234461ABCDE", "11001234001ABCDE");
        assertThat(peer.memory(0, 4)).isEqualTo("2A000001");
    }

    @Test
    void case02AJettyChoosesTheWaitThatItsRnrAsksFor() {
        var service = new Service(ServiceMode.ROI, ScriptedPeer.GO_BACK_N.profile(), false, 7, 12);
        var target = new ScriptedPeer(0, 0, service).connect();
        target.operation("00181234 181ABCDE 00000400 00000000 DEADBEEF");
        assertThat(target.transactions()).containsExactly("110012342C1ABCDE");
    }

    /** The engine always sends a token, and denies a request that has none. */
    @Test
    void case03ACompactRead() {
        var bypass = ScriptedPeer.connected(ServiceMode.ROL, TransportMode.BYPASS);
        for (int id = 0; id < 8; id++) {
            Work read = bypass.work(TaOpcode.READ, id, 256).to(SEGMENT, 0x40);
            read.order = id == 7 ? Btah.ODR_SO : Btah.ODR_RO;
            bypass.post(read);
        }
        assertThat(bypass.transactions()).hasSize(7);
        for (int tassn = 0; tassn < 7; tassn++) {
            bypass.operation(hex("1200%04X", tassn) + "00".repeat(256));
        }
        assertThat(bypass.transactions())
                .containsExactly(hex("06180007 00000000 0000104A 00012345 DEADBEEF"));
        bypass.operation("12100007");
        assertThat(bypass.results()).hasSize(8).endsWith(Syndrome.NONE, Syndrome.REMOTE_ABORT);

        bypass.setMemory(0x40, "AB".repeat(256));
        bypass.operation("06100007 00000000 0000104A 00012345");
        bypass.operation("06180008 00000000 0000104A 00000001 DEADBEEF");
        assertThat(bypass.transactions())
                .containsExactly("12100007", "12000008" + "AB".repeat(256));
    }

    /** The engine always sends a token. Its own group has the id 0x400. */
    @Test
    void case04AStronglyOrderedSendToAGroup() {
        var jetty = new WorkQueues(5, node.jettySettings());
        jetty.nextTassn = 1;
        Remote group = new Remote(0x202, 0x77, Remote.GROUP | 0x20, 0, 0, Node.TOKEN);
        Work send =
                jetty.newRequest(TaOpcode.SEND, 1, node.region, 0, 1).to(group.withHint(0x5A), 0);
        send.order = Btah.ODR_SO;
        peer.post(send);
        assertThat(peer.transactions())
                .containsExactly(hex("00180001 68100005 5A200020 00000000 DEADBEEF 00"));

        node.receive(2, 0, 1);
        node.engine
                .entity()
                .jetties()
                .createGroup(Node.TOKEN, GroupPolicy.HASH, List.of(node.jetty));
        peer.operation("00100001 68100005 5A200020 00000000 11");
        peer.operation("00180002 68100005 5A200400 00000000 DEADBEEF 22");
        assertThat(peer.transactions()).containsExactly("1100000162100005", "1100000200100005");
        assertThat(node.refusals()).containsExactly(Syndrome.JETTY_UNKNOWN);
        assertThat(peer.memory(0, 1)).isEqualTo("22");
    }

    @Test
    void case11OnlyTheRefusedSliceGoesAgain() {
        node.jetty.nextTassn = 4;
        IntStream.range(4, 8).forEach(id -> node.write(id, 0, SEGMENT, 0, 1));
        peer.sent();
        peer.acknowledge(3);
        Stream.of("11000004 01100400", "11000006 20100400", "11000007 00100400")
                .forEach(peer::operation);
        assertThat(peer.results()).hasSize(2);
        peer.nowNs += 2000;
        assertThat(peer.transactions()).singleElement().asString().startsWith("0318000612100400");
        peer.operation("11000006 00100400");
        assertThat(peer.results()).hasSize(4).containsOnly(Syndrome.NONE);
    }

    @Test
    void case12AnAtomicWhoseResultCannotBeStoredIsNotRepeated() {
        postAtomic(TaOpcode.ATOMIC_FETCH_ADD, "01000000 00000000");
        assertThat(peer.transactions()).hasSize(1);
        peer.acknowledge(0);
        node.engine.entity().regions().close(node.region);
        peer.operation("13000000 00100400 00000000 00000000");
        assertThat(peer.results()).containsExactly(Syndrome.SEGMENT_CLOSED);
        peer.nowNs += ScriptedPeer.PEER_TIMEOUT_NS;
        assertThat(peer.sent()).isEmpty();
    }

    @Test
    void case13AnAtomicThatMetAPageFaultGoesAgain() {
        String add =
                "0B180000 %s100400 00000000 0000000000001000 01234500 00000004 DEADBEEF 01000000"
                        + " 00000000";
        peer.setMemory(0, "FFFFFFFF");
        postAtomic(TaOpcode.ATOMIC_FETCH_ADD, "01000000 00000000");
        assertThat(peer.transactions()).containsExactly(hex(add, "10"));
        peer.acknowledge(0);
        peer.operation("13000000 40100400 00000000");
        assertThat(peer.transactions()).isEmpty();
        peer.nowNs += 2000;
        assertThat(peer.transactions()).containsExactly(hex(add, "12"));
        peer.operation("13000000 00100400 00000000 00000000");
        assertThat(peer.results()).containsExactly(Syndrome.NONE);
        assertThat(peer.memory(0, 4)).isEqualTo("00000000");
    }

    @Test
    void case13APageFaultLeavesNoEffect() {
        String add =
                "0B180000 %s100005 00000009 0000000000001000 00000100 00000004 DEADBEEF 01000000"
                        + " 00000000";
        node.region.setResident(false);
        peer.operation(hex(add, "10"));
        node.region.setResident(true);
        peer.operation(hex(add, "12"));
        assertThat(peer.transactions())
                .containsExactly(
                        hex("13000000 46100005 00000009"),
                        hex("13000000 00100005 00000009 00000000"));
        assertThat(peer.memory(0, 4)).isEqualTo("01000000");
    }

    @ParameterizedTest(name = "memory holds {0}")
    @CsvSource({"05, 02010000", "06, 06000000"})
    void case14CompareAndSwap(String held, String after) {
        peer.setMemory(8, held);
        peer.operation(
                "07180000 10100005 00000000 0000000000001008 00000100 00000004 DEADBEEF 02010000"
                        + " 05000000");
        assertThat(peer.transactions())
                .containsExactly(hex("13000000 00100005 00000000 000000" + held));
        assertThat(peer.memory(8, 4)).isEqualTo(after);

        postAtomic(TaOpcode.ATOMIC_COMPARE_SWAP, "02010000 05000000");
        assertThat(peer.transactions())
                .singleElement()
                .asString()
                .endsWith("DEADBEEF0201000005000000");
        peer.operation("13000000 00100400 00000000 000000" + held);
        assertThat(peer.memory(0, 4)).isEqualTo(held + "000000");
    }

    @Test
    void case15OverCtpEachPacketIsASlice() {
        var ctp = ScriptedPeer.connected(ServiceMode.ROI, TransportMode.CTP);
        ctp.node.write(1, 0, SEGMENT, 0, 1 << 20);
        List<String> packets = ctp.transactions();
        assertThat(packets).hasSize(256);
        for (int k = 0; k < 256; k++) {
            assertThat(packets.get(k))
                    .startsWith(
                            hex("0318%04X 10100400 %016X 01234500 00001000", k, 0x1000 + k * MTU));
        }
    }

    @Test
    void case15TheTargetAnswersEachSliceOnce() {
        for (int k = 0; k < 256; k++) {
            String headers = "0318%04X 10100005 %016X 00000100 00010000 DEADBEEF";
            peer.packet(k % 16 == 15, hex(headers, k / 16, 0x1000 + k * MTU) + "AB".repeat(MTU));
        }
        assertThat(peer.transactions()).containsExactly("110000000F100005");
        assertThat(peer.memory(0, 1 << 20).indexOf('0')).isEqualTo(-1);
    }

    @Test
    void case16OnlyTheLastPacketOfASendHasTheImmediate() {
        Work send = peer.work(TaOpcode.SEND_WITH_IMMEDIATE, 1, 10_000).to(JETTY, 0);
        send.immediate = 0x1122334455667788L;
        peer.post(send);
        List<String> packets = peer.transactions();
        assertThat(packets)
                .containsExactly(
                        hex("00180000 58100400 00000020 00000000 DEADBEEF") + "00".repeat(4096),
                        hex("00180000 58100400 00000020 00000004 DEADBEEF") + "00".repeat(4096),
                        hex(
                                        "01180000 58100400 00000020 00000008 1122334455667788"
                                                + " 00000000 00000000 DEADBEEF")
                                + "00".repeat(1808));

        node.receive(2, 0, 20_000);
        node.receive(3, 0, 20_000);
        for (String packet : packets) {
            peer.packet(packet.startsWith("01"), packet.replace("00000020", "00000400"));
        }
        assertThat(peer.transactions()).containsExactly("1100000000100400");
        assertThat(node.done)
                .containsExactly(new Node.Done(2, Work.RECEIVE, Syndrome.NONE, 10_000, 0x202));
    }

    @Test
    void case17OnlyEnabledBytesChange() {
        peer.operation(
                "14180000 10100005 0000000000001000 00000100 00000040 DEADBEEF 00000000 00000103"
                        + "AB".repeat(64));
        assertThat(peer.transactions()).containsExactly("1100000000100005");
        assertThat(peer.memory(0, 64)).isEqualTo("ABAB000000000000AB" + "00".repeat(55));
    }

    @Test
    void bytesPastTheLongestMaskAreEnabled() {
        peer.operation(
                "14180000 10100005 0000000000001000 00000100 00000800 DEADBEEF 80"
                        + "00".repeat(127)
                        + "AB".repeat(2048));
        assertThat(peer.memory(0, 2049)).isEqualTo("00".repeat(1023) + "AB".repeat(1025) + "00");
    }

    private void postAtomic(int opcode, String operands) {
        Work atomic = peer.work(opcode, 1, 4);
        ByteBuffer.wrap(atomic.inline()).put(HexFormat.of().parseHex(hex(operands)));
        peer.post(atomic);
    }

    private void postSampleWrite() {
        var jetty = new WorkQueues(0xABCDE, node.jettySettings());
        jetty.nextTassn = 0x1234;
        node.bytes[0] = 0x2A;
        node.engine.post(jetty.newRequest(TaOpcode.WRITE, 1, node.region, 0, 4).to(SEGMENT, 0));
    }

    private static String write(int tassn) {
        return hex("0318%04X 10100005 0000000000001000 00000100 00000001 DEADBEEF 01", tassn);
    }

    private static String send(int tassn, String flags) {
        return hex("0018%04X %s100005 00000400 00000000 DEADBEEF %02X", tassn, flags, tassn);
    }
}
