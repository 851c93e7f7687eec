package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.MTU;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.status.Behaviour;
import io.ubswitch.status.Syndrome;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a broken peer or a broken path can deliver. */
class BadFrameTest {
    private static final String WRITE =
            hex("03180000 10100005 0000000000001000 00000100 00000001 DEADBEEF 01");

    private final ScriptedPeer peer = ScriptedPeer.connected(0);
    private final Node node = peer.node;

    @ParameterizedTest(name = "{0}: byte {1}")
    @CsvSource({
        "FRAME_UNSUPPORTED, 1, 05",
        "CHANNEL_UNKNOWN, 6, 03",
        "WRONG_DESTINATION, 9, 02",
        "FRAME_MALFORMED, 13, 05",
        "TP_OPCODE_UNEXPECTED, 14, 04",
        "FRAME_MALFORMED, 15, 70",
        "FRAME_UNSUPPORTED, 15, 33",
        "CHANNEL_UNKNOWN, 18, 06",
        "CHANNEL_UNKNOWN, 21, 09",
        "PSN_INVALID, 23, 01",
        "TPMSN_MISMATCH, 29, 01"
    })
    void aWrongHeaderIsCountedUnderOneCause(Syndrome cause, int at, String value) {
        byte[] frame = ScriptedPeer.frame(peer.rtph(true, 0, 0) + WRITE);
        frame[at] = (byte) Integer.parseInt(value, 16);
        peer.injectFrame(ScriptedPeer.sealed(frame));
        assertDropped(cause);
    }

    @Test
    void aResponseToNothingIsDropped() {
        peer.operation("11000000 00100400");
        assertDropped(Syndrome.RESPONSE_UNEXPECTED);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource({
        "REQUEST_UNSUPPORTED, 02100000 10100005, 11000000 61100005",
        "REQUEST_UNSUPPORTED, 03580000 10100005, 11000000 61100005",
        "REQUEST_UNSUPPORTED, 0A190000 10100005 00800000 00000009 0000000000001000 00000100"
                + " 00000001 DEADBEEF 0101, 13000000 61100005 00000009",
        "REQUEST_MALFORMED, 03180000 10100005 00000000, 11000000 61100005",
        "REQUEST_MALFORMED, 03180000 10100005 0000000000001000 00000100 00000001 DEADBEEF 0101,"
                + " 11000000 61100005",
        "REQUEST_MALFORMED, 03180000 10100005 0000000000001000 00000100 FFFFFFFF DEADBEEF 01,"
                + " 11000000 61100005",
        "REQUEST_POISONED, 031C0000 10100005 0000000000001000 00000100 00000001 DEADBEEF 01,"
                + " 11000000 62100005",
        "TOKEN_VALUE_MISSING, 03100000 10100005 0000000000001000 00000100 00000001 01, 11000000"
                + " 62100005",
        "TOKEN_VALUE_MISSING, 00100000 58100005 00000400 00000000 01, 11000000 62100005",
        "ADDRESS_OUT_OF_RANGE, 03180000 10100005 FFFFFFFFFFFFFFFF 00000100 00000002 DEADBEEF 0101,"
                + " 11000000 62100005",
        "ADDRESS_OUT_OF_RANGE, 06180000 10100005 00000000 00000000 0000000000001000 00000100"
                + " FFFFFFFF DEADBEEF, 12000000 62100005 00000000 00000000"
    })
    void aBadRequestIsRefusedAndTouchesNothing(Syndrome cause, String request, String response) {
        peer.operation(request);
        assertThat(peer.transactions()).containsExactly(hex(response));
        assertThat(node.refusals()).containsExactly(cause);
        assertMemoryIsUntouched();
    }

    @Test
    void laterPacketsCannotLeaveTheRangeThatTheFirstDeclared() {
        String headers = "03180000 10100005 %016X 00000100 00001001 DEADBEEF";
        peer.packet(false, hex(headers, 0x1000) + "00".repeat(MTU));
        peer.packet(true, hex(headers, 0x9000) + "01");
        assertThat(peer.transactions()).containsExactly("1100000061100005");
        assertMemoryIsUntouched();
    }

    @Test
    void aPeerThatNeverAcknowledgesCannotGrowTheQueueOfResponses() {
        for (int count = 0; count < 6000; count++) {
            peer.operation("02100000 10100005");
        }
        assertThat(node.engine.tally().of(Syndrome.RESPONSE_QUEUE_FULL)).isEqualTo(1);
        assertThat(node.engine.entity().objectsInUse()).isEqualTo(4096);
        assertThat(node.refusals()).hasSize(256);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("io.ubswitch.endpoint.engine.FaultyFabricTest#seeds")
    void noiseWithAGoodChecksumTouchesNothing(long seed) {
        var random = new Random(seed);
        for (Framing framing : Framing.all().filter(each -> each.upi() == 1).toList()) {
            for (int round = 0; round < 200; round++) {
                byte[] noise = new byte[random.nextInt(4, 90)];
                random.nextBytes(noise);
                peer.injectFrame(framing.frame(0x202, 0x101, 0, HexFormat.of().formatHex(noise)));
                peer.poll();
            }
        }
        assertMemoryIsUntouched();
        node.assertAtRest();
    }

    private void assertDropped(Syndrome cause) {
        assertThat(peer.transactions()).isEmpty();
        assertThat(node.engine.tally().of(cause)).isEqualTo(1);
        assertThat(node.engine.tally().of(Behaviour.DROP)).isEqualTo(1);
        assertMemoryIsUntouched();
    }

    private void assertMemoryIsUntouched() {
        assertThat(Arrays.mismatch(node.bytes, new byte[node.bytes.length])).isEqualTo(-1);
    }
}
