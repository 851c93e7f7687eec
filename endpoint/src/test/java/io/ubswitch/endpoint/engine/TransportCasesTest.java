package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.MTU;
import static io.ubswitch.endpoint.engine.ScriptedPeer.RTO_NS;
import static io.ubswitch.endpoint.engine.ScriptedPeer.SEGMENT;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.status.Syndrome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The worked cases of chapter 6, from each side and across the wrap of the PSN. In a script, {@code
 * a>b} means that a arrives and causes b. A bare number is a data packet, An a TPACK, Nn a TPNAK,
 * Sn[..] a TPSACK with its entries, RTO a timeout, and NEW the posting of one more packet.
 */
class TransportCasesTest {
    private static final int[] FIRST_PSNS = {0, 0xFFFFFE};
    private static final String WRITE_PACKET = "03180000 10100005 %016X 00000100 %08X DEADBEEF";

    @ParameterizedTest(name = "{0}, {1}")
    @CsvSource(
            textBlock =
                    """
                    case 1 (Figure 6-18) first loss,     GO_BACK_N,            0>A0 2>N1 3> 1>A1 2>A2 3>A3
                    case 2 (Figure 6-19) resend lost,    GO_BACK_N,            0>A0 2>N1 3> 2> 3> 1>A1 2>A2 3>A3
                    case 3 (Figure 6-20) tail loss,      GO_BACK_N,            0>A0 1>A1 2>A2 3>A3
                    case 3 (Figure 6-20) tail loss,      GO_BACK_N_ON_TIMEOUT, 0>A0 1>A1 2>A2 3>A3
                    case 6 (Figure 6-23) TPNAK lost,     GO_BACK_N,            0>A0 2>N1 1>A1 2>A2
                    case 7 (Figure 6-24) reordering,     GO_BACK_N_ON_TIMEOUT, 0>A0 2> 3> 1>A3
                    case 8 (Figure 6-25) loss,           GO_BACK_N_ON_TIMEOUT, 0>A0 2> 3> 1>A3 2>A3 3>A3
                    case 9 (Figure 6-26) first loss,     SELECTIVE,            0>A0 2>S0[101] 3>S0[1011] 1>A3
                    case 10 (Figure 6-27) resend lost,   SELECTIVE,            0>A0 2>S0[101] 3>S0[1011] 4>S0[10111] 1>A4
                    case 11 (Figure 6-28) MarkPSN,       SELECTIVE_MARK_PSN,   0>A0 2>S0[101] 3>S0[1011] 4>S0[10111] 1>A4
                    case 12 (Figure 6-29) tail loss,     SELECTIVE,            0>A0 2>S0[101] 3>S0[1011] 1>A3 4>A4
                    case 13 (Figure 6-30) TPSACK lost,   SELECTIVE,            0>A0 2>S0[101] 3>S0[1011] 1>A3
                    case 14 (Figure 6-31) reordering,    SELECTIVE_ON_TIMEOUT, 0>A0 2>S0[101] 3>S0[1011] 1>A3
                    case 15 (Figure 6-32) loss,          SELECTIVE_ON_TIMEOUT, 0>A0 2>S0[101] 3>S0[1011] 1>A3
                    case 20 first packet lost,           GO_BACK_N,            1>N0 0>A0 1>A1
                    case 20 first packet lost,           SELECTIVE,            1>S-1[101] 0>A1
                    a TPACK re-arms TPNAK,               GO_BACK_N,            0>A0 2>N1 0>A0 3>N1
                    edge of the window,                  GO_BACK_N,            2049> 8388607> 2048>N0
                    oldest duplicate,                    GO_BACK_N,            0>A0 8388609>A0
                    two holes,                           SELECTIVE,            1>S-1[101] 3>S-1[10101] 0>S1[101] 2>A3
                    duplicates around a hole,            SELECTIVE,            0>A0 2>S0[101] 2>S0[101] 0>S0[101]
                    """)
    void receiver(String name, Retransmission mode, String script) {
        for (int firstPsn : FIRST_PSNS) {
            var peer = ScriptedPeer.connected(firstPsn, ServiceMode.ROI, mode);
            int delivered = 0;
            for (String step : script.split(" ")) {
                int packet = Integer.parseInt(step.substring(0, step.indexOf('>')));
                peer.inject(
                        peer.rtph(false, packet, 0)
                                + hex(WRITE_PACKET, 0x1000 + (long) packet * MTU, 1 << 16)
                                + "AB".repeat(MTU));
                assertThat(packet + ">" + describe(peer, peer.sent())).isEqualTo(step);
                if (step.matches(".*>[AS].*")) {
                    delivered = 1 + Integer.parseInt(step.replaceAll(".*>.|\\[.*", ""));
                }
                assertThat(peer.memory(0, 6 * MTU).indexOf("00"))
                        .as("stored in order")
                        .isEqualTo(2 * delivered * MTU);
            }
            assertThat(peer.node.refusals()).as("each packet is delivered once").isEmpty();
        }
    }

    @ParameterizedTest(name = "{0}, {1}")
    @CsvSource(
            textBlock =
                    """
                    case 1 (Figure 6-18) first loss,   GO_BACK_N,            4, A0> N1>123 A1> A2> A3> RTO>
                    case 2 (Figure 6-19) resend lost,  GO_BACK_N,            4, A0> N1>123 RTO>123 A1> A2> A3> RTO>
                    case 3 (Figure 6-20) tail loss,    GO_BACK_N,            4, A0> A1> RTO>23 A2> A3> RTO>
                    case 3 (Figure 6-20) tail loss,    GO_BACK_N_ON_TIMEOUT, 4, A0> A1> RTO>23 A2> A3> RTO>
                    case 6 (Figure 6-23) TPNAK lost,   GO_BACK_N,            3, A0> RTO>12 A1> A2> RTO>
                    case 7 (Figure 6-24) reordering,   GO_BACK_N_ON_TIMEOUT, 4, A0> A3> RTO>
                    case 8 (Figure 6-25) loss,         GO_BACK_N_ON_TIMEOUT, 4, A0> RTO>123 A3> A3> A3> RTO>
                    case 9 (Figure 6-26) first loss,   SELECTIVE,            4, A0> S0[101]>1 S0[1011]> A3> RTO>
                    case 10 (Figure 6-27) resend lost, SELECTIVE,            4, A0> S0[101]>1 S0[1011]> NEW>4 S0[10111]> RTO>1 A4> RTO>
                    case 11 (Figure 6-28) MarkPSN,     SELECTIVE_MARK_PSN,   4, A0> S0[101]>1 S0[1011]> NEW>4 S0[10111]>1 A4> RTO>
                    case 12 (Figure 6-29) tail loss,   SELECTIVE,            5, A0> S0[101]>1 S0[1011]> A3> RTO>4 A4> RTO>
                    case 13 (Figure 6-30) TPSACK lost, SELECTIVE,            4, A0> S0[1011]>1 A3> RTO>
                    case 14 (Figure 6-31) reordering,  SELECTIVE_ON_TIMEOUT, 4, A0> S0[101]> S0[1011]> A3> RTO>
                    case 15 (Figure 6-32) loss,        SELECTIVE_ON_TIMEOUT, 4, A0> S0[101]> S0[1011]> RTO>1 A3> RTO>
                    case 20 first packet lost,         GO_BACK_N,            2, N0>01 A0> A1> RTO>
                    case 20 first packet lost,         SELECTIVE,            2, S-1[101]>0 A1> RTO>
                    a TPNAK acknowledges too,          GO_BACK_N,            4, N2>23 RTO>23
                    overtaken responses,               GO_BACK_N,            4, A2> A0> N1> RTO>3
                    a PSN never sent,                  GO_BACK_N,            4, A4> N5> RTO>0123
                    a TPSACK in the wrong mode,        GO_BACK_N,            4, S0[1011]> RTO>0123
                    beyond MaxRcvPSN is not lost,      SELECTIVE,            6, S0[101]>1 S2[101]>3 RTO>35
                    a MaxRcvPSN never sent,            SELECTIVE,            4, S0[10111]> RTO>123
                    a TPSACK that leaves no hole,      SELECTIVE,            4, S0[1111]> RTO>1
                    """)
    void sender(String name, Retransmission mode, int packets, String script) {
        for (int firstPsn : FIRST_PSNS) {
            var peer = ScriptedPeer.connected(firstPsn, ServiceMode.ROI, mode);
            peer.node.write(1, 0, SEGMENT, 0, (long) packets * MTU);
            assertThat(describe(peer, peer.sent())).isEqualTo("012345".substring(0, packets));
            for (String step : script.split(" ")) {
                String event = step.substring(0, step.indexOf('>'));
                cause(peer, event);
                // While the TAACK is awaited, a timeout also repeats a TPACK as a probe.
                List<String> data = peer.sent().stream().filter(p -> p.charAt(1) == '1').toList();
                assertThat(event + ">" + describe(peer, data)).isEqualTo(step);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Retransmission.class)
    void case04ALostTpackIsCoveredByTheNext(Retransmission mode) {
        receiver("Figure 6-21", mode, "0>A0 1>A1 2>A2");
        sender("Figure 6-21", mode, 3, "A0> A2> RTO>");
    }

    @ParameterizedTest
    @EnumSource(Retransmission.class)
    void case05ALostLastTpackCausesADuplicate(Retransmission mode) {
        receiver("Figure 6-22", mode, "0>A0 1>A1 2>A2 2>A2");
        sender("Figure 6-22", mode, 3, "A0> A1> RTO>2 A2> RTO>");
    }

    /** The window stops a sender far short of the limit, past which a PSN would seem old. */
    @ParameterizedTest(name = "from {0}")
    @CsvSource({"0, 8388607", "8388608, 16777215", "10485760, 2097151"})
    void case16TheSendLimitIsHalfOfAllPsns(int oldest, int limit) {
        var peer = ScriptedPeer.connected(oldest);
        for (int id = 0; id < 600; id++) {
            peer.node.write(id, 0, SEGMENT, 0, 1);
        }
        assertThat(peer.sent().getLast().substring(18, 24)).isEqualTo(hex("%06X", oldest + 511));
        peer.inject(hex("02 00 030405 000102 00 %06X 00 000000", limit));
        assertThat(peer.sent()).isEmpty();

        peer.inject(hex("81 00 030405 000102 C0 %06X 00 000000", limit));
        assertThat(peer.sent()).as("still ahead, and so invalid").isEmpty();
        peer.inject(hex("81 00 030405 000102 C0 %06X 00 000000", (limit + 1) & 0xFF_FFFF));
        assertThat(describe(peer, peer.sent())).as("a duplicate").isEqualTo("A-1");
    }

    /** Figure 6-17, with the engine as X and as Y. */
    @ParameterizedTest(name = "the engine from {0}, its peer from {1}")
    @CsvSource({"10, 0", "0, 10", "16777215, 16777215"})
    void case17EachDirectionHasItsOwnPsns(int own, int theirs) {
        var peer = new ScriptedPeer(own, 0);
        peer.scriptPsn = theirs;
        peer.connect().node.write(1, 0, SEGMENT, 0, 4);
        assertThat(rtphs(peer)).containsExactly(rtph("8100", "00", own, "00", 0));
        peer.acknowledge(0);
        peer.operation("11000000 00100400");
        assertThat(rtphs(peer)).containsExactly(rtph("0200", "00", theirs, "00", 0));
        peer.operation(hex(WRITE_PACKET, 0x1000, 4) + "01020304");
        assertThat(rtphs(peer))
                .containsExactly(
                        rtph("0200", "00", theirs + 1, "00", 1),
                        rtph("8100", "00", own + 1, "00", 1));
        peer.acknowledge(1);
        assertThat(peer.results()).containsExactly(Syndrome.NONE);
        peer.node.assertAtRest();
    }

    /** Figure 6-34. */
    @ParameterizedTest(name = "from {0}")
    @ValueSource(ints = {0, 0xFFFFFE, 0xFFFFFF})
    void case18AWriteCompletesOnItsTaack(int psn) {
        var initiator = ScriptedPeer.connected(psn);
        initiator.node.write(1, 0, SEGMENT, 0, MTU + 1);
        assertThat(rtphs(initiator))
                .containsExactly(
                        rtph("0100", "00", psn, "00", 0), rtph("8130", "00", psn + 1, "00", 0));
        initiator.acknowledge(1);
        assertThat(initiator.results()).isEmpty();
        initiator.operation("11000000 00100400");
        assertThat(initiator.sent()).containsExactly(rtph("0200", "00", psn, "00", 0));
        assertThat(initiator.results()).containsExactly(Syndrome.NONE);

        var target = ScriptedPeer.connected(psn);
        sendTwoPacketWrite(target);
        assertThat(target.sent())
                .containsExactly(
                        rtph("0200", "00", psn + 1, "00", 0),
                        rtph("8100", "00", psn, "00", 0) + "1100000000100005");
    }

    /** Figure 6-35. */
    @ParameterizedTest(name = "from {0}, status {1}")
    @CsvSource({"0, A2", "16777214, 00", "16777215, A2"})
    void case19UnderRolTheLastTpackCompletesAWrite(int psn, String success) {
        var initiator = ScriptedPeer.connected(psn, ServiceMode.ROL, Retransmission.GO_BACK_N);
        initiator.node.write(1, 0, SEGMENT, 0, MTU + 1);
        assertThat(rtphs(initiator))
                .containsExactly(
                        rtph("0100", "00", psn, "00", 0), rtph("8130", "80", psn + 1, "00", 0));
        initiator.acknowledge(0);
        assertThat(initiator.results()).isEmpty();
        initiator.respond(1, success);
        assertThat(initiator.results()).containsExactly(Syndrome.NONE);

        var target = ScriptedPeer.connected(psn, ServiceMode.ROL, Retransmission.GO_BACK_N);
        sendTwoPacketWrite(target);
        assertThat(target.sent()).containsExactly(rtph("0200", "00", psn + 1, "A2", 0));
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

    private static void sendTwoPacketWrite(ScriptedPeer peer) {
        peer.packet(false, hex(WRITE_PACKET, 0x1000, MTU + 1) + "AB".repeat(MTU));
        assertThat(peer.sent()).containsExactly(rtph("0200", "00", peer.psn(0), "00", 0));
        peer.packet(true, hex(WRITE_PACKET, 0x1000 + MTU, MTU + 1) + "CD");
        assertThat(peer.memory(MTU - 1, 3)).isEqualTo("ABCD00");
    }

    private static String rtph(String start, String flags, int psn, String status, int tpmsn) {
        return hex(
                "%s 000102 030405 %s %06X %s %06X", start, flags, psn & 0xFF_FFFF, status, tpmsn);
    }

    private static List<String> rtphs(ScriptedPeer peer) {
        return peer.sent().stream().map(packet -> packet.substring(0, 32)).toList();
    }

    private static void cause(ScriptedPeer peer, String event) {
        if (event.equals("RTO")) {
            peer.nowNs += RTO_NS;
        } else if (event.equals("NEW")) {
            peer.node.write(2, 0, SEGMENT, 0, 1);
        } else if (event.startsWith("S")) {
            int packet = Integer.parseInt(event.substring(1, event.indexOf('[')));
            var entries = new StringBuilder(event.replaceAll(".*\\[|]", ""));
            peer.inject(
                    hex(
                            "05 00 030405 000102 00 %06X 00 000000 00 %06X %02X 00000000000000",
                            peer.psn(packet),
                            peer.psn(packet + entries.length() - 1),
                            Integer.parseInt(entries.reverse().toString(), 2)));
        } else {
            peer.respond(event.charAt(1) - '0', event.startsWith("N") ? "60" : "00");
        }
    }

    private static String describe(ScriptedPeer peer, List<String> packets) {
        var text = new StringBuilder();
        for (String packet : packets) {
            int number = numberAt(peer, packet, 18);
            if (packet.startsWith("02")) {
                text.append(packet.startsWith("60", 24) ? 'N' : 'A').append(number);
            } else if (packet.startsWith("05")) {
                text.append('S').append(number).append('[');
                int bits = Integer.parseInt(packet, 40, 42, 16);
                for (int entry = 0; entry <= numberAt(peer, packet, 34) - number; entry++) {
                    text.append(bits >> entry & 1);
                }
                text.append(']');
            } else {
                text.append(number);
            }
        }
        return text.toString();
    }

    private static int numberAt(ScriptedPeer peer, String packet, int digit) {
        return (Integer.parseInt(packet, digit, digit + 6, 16) - peer.psn(0)) << 8 >> 8;
    }
}
