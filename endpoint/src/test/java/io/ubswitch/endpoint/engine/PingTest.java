package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.status.Syndrome;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** An endpoint answers pings and traces. */
class PingTest {
    private final ScriptedPeer peer = new ScriptedPeer(0, 0);

    private static String echo(int type) {
        return hex(
                "%s 01100000 081003FF 000003FF 00000000 01%02X123456789ABC 0000000000000000"
                        + " 00010203",
                ScriptedPeer.UTPH, type);
    }

    @Test
    void aRequestIsAnsweredOnItsLane() {
        byte[] request = ScriptedPeer.frame(echo(1));
        request[1] |= 0x60;
        peer.injectFrame(request);

        assertThat(peer.sent()).containsExactly(echo(2));
        assertThat(HexFormat.of().formatHex(peer.frames.getFirst()))
                .startsWith(hex("00678069 000101 000202"));
        assertThat(peer.node.engine.tally().framesReceived).isEqualTo(1);
        assertThat(peer.node.engine.tally().framesSent).isEqualTo(1);
    }

    @Test
    void aReplyADamagedRequestAndOneForAnotherAreDroppedAndCounted() {
        peer.inject(echo(2));
        byte[] request = ScriptedPeer.frame(echo(1));
        request[9]++;
        peer.injectFrame(request);
        peer.injectFrame(ScriptedPeer.sealed(request));

        assertThat(peer.sent()).isEmpty();
        assertThat(
                        new Syndrome[] {
                            Syndrome.FRAME_UNSUPPORTED,
                            Syndrome.ICRC_MISMATCH,
                            Syndrome.WRONG_DESTINATION
                        })
                .allMatch(syndrome -> peer.node.engine.tally().of(syndrome) == 1);
    }

    @Test
    void aFloodIsAnsweredAtALimitedRate() {
        int answers = 0;
        for (int count = 0; count < 1000; count++) {
            peer.inject(echo(1));
            answers += peer.sent().size();
        }

        assertThat(answers).isEqualTo(64);
    }

    @Test
    void aTraceIsToldWhetherItsFlowHasArrived() {
        for (String cna : new String[] {"000101", "000102"}) {
            peer.injectFrame(
                    HexFormat.of()
                            .parseHex(
                                    hex(
                                            "00050063 0110 %s 0101 0002 0000123456789abc 00678009"
                                                    + " 000202 %s 0000 00 02",
                                            "00".repeat(32), cna)));
        }
        peer.node.poll(0);

        String start = hex("0102 0001 0000123456789abc 02 03 00000101 00 00 00");
        assertThat(peer.frames)
                .extracting(frame -> HexFormat.of().formatHex(frame, 38, frame.length))
                .containsExactly(
                        start + "0761727269766564", start + "1177726f6e675f64657374696e6174696f6e");
    }
}
