package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.MTU;
import static io.ubswitch.endpoint.engine.ScriptedPeer.SEGMENT;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The transport's own headers as an engine sends them (section 6.2), and ROL's use of them. */
class TransportBytesTest {
    private static final String EMPTY_SEND = "00180000 18100005 00000400 00000000 DEADBEEF";

    @Test
    void aDataPacketAndTheTpnakThatAsksForIt() {
        var peer = ScriptedPeer.connected(0xFFFFF7, ServiceMode.ROL, Retransmission.GO_BACK_N);
        IntStream.range(0, 8).forEach(id -> peer.node.write(id, 0, SEGMENT, 0, 1));
        String last = peer.sent().getLast();
        assertThat(last).startsWith(hex("81 30 000102 030405 80 FFFFFE 00 000007"));
        peer.inject("02 00 030405 000102 00 FFFFFE 60 000007");
        assertThat(peer.sent()).containsExactly(last);

        var receiver = ScriptedPeer.connected(0xFFFFFE);
        receiver.inject(receiver.rtph(true, 1, 7) + write(1));
        assertThat(receiver.sent()).containsExactly(hex("02 00 000102 030405 00 FFFFFE 60 000007"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"NONE, 05, ''", "LDCP, 06, 0000004E 00000000", "CAQM, 06, 0000004E 00000000"})
    void aTpsack(Signal signal, String opcode, String cetph) {
        Service service =
                ScriptedPeer.service(
                        ServiceMode.ROL, Framing.USUAL, Retransmission.SELECTIVE, signal);
        var peer = new ScriptedPeer(0x20, 0, service).connect();
        IntStream.of(0, 2, 3)
                .forEach(packet -> peer.inject(peer.rtph(true, packet, packet) + write(4)));
        assertThat(peer.sent())
                .containsExactly(
                        hex(
                                opcode
                                        + "00 000102 030405 00 000020 00 000003"
                                        + cetph
                                        + "00 000023 0D 00 00 00 00 00 00 00"));
    }

    @ParameterizedTest(name = "entry {0}")
    @CsvSource({
        "63, 0", "64, 1", "127, 1", "128, 2", "256, 3", "512, 4", "1023, 4", "1024, 4", "2049, 4"
    })
    void aBitmapIsTheSmallestThatHoldsTheNewestPacket(int entry, int code) {
        var peer = ScriptedPeer.connected(1, ServiceMode.ROI, Retransmission.SELECTIVE);
        peer.inject(peer.rtph(true, entry - 1, 0) + write(1));
        var entries = new BitSet();
        entries.set(0);
        entries.set(entry);
        String bitmap = HexFormat.of().formatHex(Arrays.copyOf(entries.toByteArray(), 8 << code));
        assertThat(peer.sent())
                .containsExactly(
                        hex("05 00 000102 030405 00 000000 00 000000 %02X %06X", code, entry)
                                + bitmap);
    }

    @Test
    void aCaqmCetphSumsUpSinceTheLastResponse() {
        var peer = ScriptedPeer.connected(ServiceMode.ROL, Framing.USUAL, Signal.CAQM);
        for (int cci : new int[] {0x0600, 0x0580, 0x0711}) {
            peer.cci = cci;
            peer.operation(write(1328));
        }
        assertThat(peer.sent())
                .containsExactly(
                        hex("03 00 000102 030405 00 000002 A2 000002 00000810 01 02 0080"));
        peer.cci = 0x1600;
        peer.operation(write(1));
        assertThat(peer.sent()).singleElement().asString().endsWith(hex("0000082A 02 01 0000"));
    }

    @Test
    void anLdcpCetphCountsEachPacketOnce() {
        var peer = ScriptedPeer.connected(ServiceMode.ROL, Framing.USUAL, Signal.LDCP);
        for (int cci : new int[] {0x8000, 0x8001, 0x8002, 0x8003}) {
            peer.cci = cci;
            byte[] frame = peer.nextFrame(true, write(16));
            peer.injectFrame(frame);
            peer.injectFrame(frame);
        }
        assertThat(peer.sent())
                .containsExactly(hex("03 00 000102 030405 00 000003 A2 000003 00000080 00000040"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"NONE, 0000", "LDCP, 8002", "CAQM, 0580", "FECN, 8002", "FECN_RTT, 4006"})
    void dataCarriesItsSignalsCci(Signal signal, String cci) {
        var peer = ScriptedPeer.connected(ServiceMode.ROI, Framing.USUAL, signal);
        peer.node.write(1, 0, SEGMENT, 0, 2 * MTU);
        peer.poll();
        String sent = HexFormat.of().withUpperCase().formatHex(peer.frames.getLast(), 10, 12);
        // A Hint is the algorithm's to choose.
        assertThat(sent).startsWith(signal == Signal.CAQM ? cci.substring(0, 2) : cci);
    }

    @ParameterizedTest(name = "{0}, CCI {1}")
    @CsvSource({
        "FECN, 0x8001, 0, 40",
        "FECN, 0x9003, 0, E0",
        "FECN_RTT, 0x4556, 0x4554, 00",
        "FECN_RTT, 0x4557, 0x4554, C0"
    })
    void aMarkOrATimestampCausesACnp(Signal signal, int cci, int echoed, String ecn) {
        for (Framing framing : Framing.all().toList()) {
            boolean isRtp = framing.transport() == TransportMode.RTP;
            if (isRtp || framing.transport() == TransportMode.CTP) {
                var peer = ScriptedPeer.connected(ServiceMode.ROI, framing, signal);
                peer.cci = cci;
                peer.operation(write(1));
                peer.poll();
                String header = isRtp ? "08 00 000102 030405 00 000000 00 000000" : "40";
                assertThat(peer.frames.getFirst())
                        .as("%s", framing)
                        .isEqualTo(
                                framing.frame(
                                        0x101, 0x202, echoed, hex(header + ecn) + "00".repeat(15)));
                peer.inject(
                        (isRtp ? "08 00 030405 000102 00 000000 00 000000" : "40")
                                + ecn
                                + "00".repeat(15));
                assertThat(peer.node.engine.tally().notifications).isOne();
            }
        }
    }

    @Test
    void marksWithin50MicrosecondsMergeIntoOneCnpOfTheHighestLevel() {
        var peer = ScriptedPeer.connected(ServiceMode.ROI, Framing.USUAL, Signal.FECN);
        var levels = new StringBuilder();
        for (int cci : new int[] {0x8002, 0x8001, 0x8003, 0x8001, 0x8002, 0x8002, 0x8002, 0x8002}) {
            peer.cci = cci;
            peer.operation(write(1));
            levels.append(
                    peer.sent().stream()
                            .filter(p -> p.startsWith("08"))
                            .map(p -> p.charAt(32))
                            .findAny()
                            .orElse('-'));
            peer.nowNs += 10_000;
        }
        assertThat(levels).hasToString("-4----C-");
    }

    @Test
    void aCtphCountsItselfInThePadding() {
        var peer = ScriptedPeer.connected(ServiceMode.ROI, TransportMode.CTP);
        peer.node.write(1, 0, SEGMENT, 0, 3);
        assertThat(peer.sent())
                .singleElement()
                .asString()
                .startsWith(hex("12 0001 00101 00202 0318"));
    }

    @ParameterizedTest(name = "status {1}")
    @CsvSource({
        EMPTY_SEND + ", 26",
        "03180000 10100005 0000000000001000 00000100 00000001 DEADBEEF 01, 46",
        "02100000 10100005, 61",
        "03180000 10100005 0000000000001000 00000100 00000001 00000BAD 01, 62"
    })
    void aRolTargetRepeatsARefusalUntilAFakePacketComes(String request, String status) {
        for (Retransmission mode : Retransmission.values()) {
            var peer = ScriptedPeer.connected(0xFFFFFF, ServiceMode.ROL, mode);
            String refusal = hex("02 00 000102 030405 00 FFFFFF %s 000000", status);
            peer.node.region.setResident(false);
            byte[] frame = peer.nextFrame(true, request);
            peer.injectFrame(frame);
            assertThat(peer.sent()).containsExactly(refusal);
            peer.node.region.setResident(true);
            peer.injectFrame(frame);
            assertThat(peer.sent()).containsExactly(refusal);
            peer.operation(write(1).replace("0318000010", "0318000100"));
            assertThat(peer.sent()).containsExactly(refusal);
            assertThat(peer.memory(0, 1)).isEqualTo("00");

            peer.inject("81 00 030405 000102 C0 FFFFFF 00 000000");
            assertThat(peer.sent())
                    .singleElement()
                    .asString()
                    .startsWith(hex("02 00 000102 030405 00 000000 A2"));
            assertThat(peer.memory(0, 1)).isEqualTo("AB");
        }
    }

    @ParameterizedTest(name = "{0} with status {1}")
    @CsvSource({
        "ROL, 61, REMOTE_UNSUPPORTED", "ROL, 62, REMOTE_ABORT", "ROL, A1, REMOTE_ABORT",
        "ROL, 20, NONE", "ROL, 40, NONE", "ROL, A0, NONE",
        "ROI, 62, REMOTE_ABORT", "ROI, 20, NONE"
    })
    void anInitiatorAnswersARefusalWithAFakePacket(
            ServiceMode mode, String status, Syndrome result) {
        var peer = ScriptedPeer.connected(0xFFFFFF, mode, Retransmission.SELECTIVE);
        peer.node.write(1, 0, SEGMENT, 0, 1);
        peer.sent();
        peer.respond(0, status);
        peer.respond(0, status);
        assertThat(peer.sent()).containsExactly(hex("81 00 000102 030405 C0 FFFFFF 00 000000"));
        peer.acknowledge(0);
        if (result == Syndrome.NONE) {
            assertThat(peer.results()).isEmpty();
            peer.nowNs += 2000;
            assertThat(peer.sent())
                    .singleElement()
                    .asString()
                    .matches(hex("81 30 000102 030405 .0 000000 00 000001 03180000 12.*"));
            peer.respond(1, "A2");
        }
        assertThat(peer.results()).containsExactly(result);
        peer.node.assertAtRest();
    }

    @Test
    void aRolReadStillNeedsItsResponse() {
        var peer = ScriptedPeer.connected(ServiceMode.ROL, TransportMode.RTP);
        peer.node.read(1, 0, SEGMENT, 0, 1);
        peer.sent();
        peer.respond(0, "A2");
        assertThat(peer.results()).isEmpty();
        peer.operation("12000000 00100400 00000000 00000000 AB");
        assertThat(peer.results()).containsExactly(Syndrome.NONE);
    }

    /** With its headers and its ICRC it has 48 bytes more, before padding. */
    private static String write(int length) {
        return hex("03180000 10100005 0000000000001000 00000100 %08X DEADBEEF", length)
                + "AB".repeat(length);
    }
}
