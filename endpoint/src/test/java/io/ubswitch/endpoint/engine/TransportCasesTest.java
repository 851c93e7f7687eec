package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.MTU;
import static io.ubswitch.endpoint.engine.ScriptedPeer.SEGMENT;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.status.Syndrome;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The go-back-N figures of section 6.4.2.2, from each side. In a script, {@code a>b} means that a
 * arrives and causes b; An is a TPACK, Nn a TPNAK, and a bare number a data packet.
 */
class TransportCasesTest {
    private static final int[] FIRST_PSNS = {0, 0xFFFFFE};

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "Figure 6-18 first loss,   0>A0 2>N1 3> 1>A1 2>A2 3>A3",
        "Figure 6-19 resend lost,  0>A0 2>N1 3> 2> 3> 1>A1 2>A2 3>A3",
        "Figure 6-22 duplicate,    0>A0 1>A1 2>A2 2>A2",
        "Figure 6-23 TPNAK lost,   0>A0 2>N1 1>A1 2>A2",
        "first packet lost,        1>N0 0>A0 1>A1",
        "a TPACK re-arms TPNAK,    0>A0 2>N1 0>A0 3>N1",
        "edge of the window,       2049> 8388607> 2048>N0",
        "oldest duplicate,         0>A0 8388609>A0"
    })
    void receiver(String figure, String script) {
        for (int firstPsn : FIRST_PSNS) {
            var peer = ScriptedPeer.connected(firstPsn);
            for (String step : script.split(" ")) {
                int packet = Integer.parseInt(step.substring(0, step.indexOf('>')));
                peer.inject(
                        peer.rtph(false, packet, 0)
                                + hex(
                                        "03180000 10100005 %016X 00000100 00010000 DEADBEEF",
                                        0x1000 + (long) packet * MTU)
                                + "AB".repeat(MTU));
                assertThat(packet + ">" + describe(peer, peer.sent())).isEqualTo(step);
            }
            assertThat(peer.node.refusals()).as("each packet is delivered once").isEmpty();
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "Figure 6-18 first loss,    A0> N1>123 A1> A2> A3> RTO>",
        "Figure 6-19 resend lost,   A0> N1>123 RTO>123 A3> RTO>",
        "Figure 6-20 tail loss,     A0> A1> RTO>23 A2> A3> RTO>",
        "Figure 6-21 TPACK lost,    A0> A2> A3> RTO>",
        "Figure 6-22 last one lost, A0> A1> A2> RTO>3 A3> RTO>",
        "Figure 6-23 TPNAK lost,    A0> RTO>123",
        "first packet lost,         N0>0123",
        "a TPNAK acknowledges too,  N2>23 RTO>23",
        "overtaken responses,       A2> A0> N1> RTO>3",
        "a PSN never sent,          A4> N5> RTO>0123"
    })
    void sender(String figure, String script) {
        for (int firstPsn : FIRST_PSNS) {
            var peer = ScriptedPeer.connected(firstPsn);
            peer.node.write(1, 0, SEGMENT, 0, 4 * MTU);
            assertThat(describe(peer, peer.sent())).isEqualTo("0123");
            for (String step : script.split(" ")) {
                String event = step.substring(0, step.indexOf('>'));
                if (event.equals("RTO")) {
                    peer.nowNs += ScriptedPeer.RTO_NS;
                } else {
                    peer.inject(
                            hex(
                                    "02 00 030405 000102 00 %06X %s 000000",
                                    peer.psn(event.charAt(1) - '0'),
                                    event.charAt(0) == 'N' ? "60" : "00"));
                }
                // While the TAACK is awaited, a timeout also repeats a TPACK as a probe.
                List<String> data = peer.sent().stream().filter(p -> p.charAt(1) == '1').toList();
                assertThat(event + ">" + describe(peer, data)).isEqualTo(step);
            }
        }
    }

    /** Figures 6-17 and 6-34. */
    @Test
    void aWriteCompletesOnItsTaackWhichHasAPsnOfItsOwn() {
        var peer = ScriptedPeer.connected(10);
        peer.node.write(1, 0, SEGMENT, 0, MTU + 1);
        assertThat(peer.sent())
                .map(packet -> packet.substring(0, 32))
                .containsExactly(
                        hex("01 00 000102 030405 00 00000A 00 000000"),
                        hex("81 30 000102 030405 00 00000B 00 000000"));
        peer.acknowledge(1);
        peer.sent();
        assertThat(peer.node.done).isEmpty();

        peer.operation("11000000 00100400");
        assertThat(peer.sent()).containsExactly(hex("02 00 000102 030405 00 00000A 00 000000"));
        assertThat(peer.node.results()).containsExactly(Syndrome.NONE);
        assertThat(HexFormat.of().formatHex(peer.frames.getFirst(), 0, 14))
                .isEqualTo(hex("0007802d 000101 000202 0000 00 02"));
    }

    @Test
    void theWindowBoundsPacketsInFlight() {
        var peer = ScriptedPeer.connected(0);
        for (int id = 0; id < 3; id++) {
            peer.node.write(id, 0, SEGMENT, 0, 256 * MTU);
        }
        List<String> burst = peer.sent();
        assertThat(burst).hasSize(512);
        assertThat(burst).as("packets with A set").filteredOn(p -> p.charAt(16) == '8').hasSize(4);
        peer.acknowledge(9);
        assertThat(peer.sent()).hasSize(10);
    }

    @Test
    void tpacksAreMergedAndWaitUnlessAskedFor() {
        var peer = new ScriptedPeer(0, 500).connect();
        peer.inject(hex("81 00 030405 000102 40 000000 00 000000"));
        peer.inject(hex("81 00 030405 000102 40 000001 00 000001"));
        assertThat(peer.sent()).isEmpty();
        peer.nowNs += 500;
        assertThat(describe(peer, peer.sent())).isEqualTo("A1");

        peer.inject(hex("81 00 030405 000102 C0 000002 00 000002"));
        assertThat(describe(peer, peer.sent())).isEqualTo("A2");
    }

    private static String describe(ScriptedPeer peer, List<String> packets) {
        var text = new StringBuilder();
        for (String packet : packets) {
            if (packet.startsWith("02")) {
                text.append(packet.startsWith("60", 24) ? 'N' : 'A');
            }
            text.append((Integer.parseInt(packet, 18, 24, 16) - peer.psn(0)) & 0xFF_FFFF);
        }
        return text.toString();
    }
}
