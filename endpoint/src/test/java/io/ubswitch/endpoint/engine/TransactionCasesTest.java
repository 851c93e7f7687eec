package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.JETTY;
import static io.ubswitch.endpoint.engine.ScriptedPeer.MTU;
import static io.ubswitch.endpoint.engine.ScriptedPeer.SEGMENT;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bytes of chapter 7, sent and received. The engine's segment has TokenID 1, at 0x1000. */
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
    void aWriteAndItsTaack(String status, Syndrome result) {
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
    void rnrAndPageFaultAreRetriedAfterTheirTimer(String status, long waitNs) {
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
    void aLongWriteIsSlicedAt64Kib() {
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

    @Test
    void aMergedTaackCompletesSlicesAcrossTheWrap() {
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
    void successesAreMergedAroundAnRnr() {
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
