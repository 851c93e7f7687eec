package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.JETTY;
import static io.ubswitch.endpoint.engine.ScriptedPeer.MTU;
import static io.ubswitch.endpoint.engine.ScriptedPeer.SEGMENT;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.endpoint.transport.Transport;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Peers that answer too early, or never finish what they begin. */
class BrokenPeerTest {
    private static final String EMPTY_WRITE =
            "0318%04X %s 0000000000000000 00000000 00000000 DEADBEEF";

    private final ScriptedPeer peer = ScriptedPeer.connected(0);
    private final Node node = peer.node;

    @ParameterizedTest(name = "status {0}")
    @CsvSource({"00, RESPONSE_INVALID", "62, REMOTE_ABORT"})
    void aMessageThatIsAnsweredHalfWayFailsAndIsReadNoFurther(String status, Syndrome result) {
        Region large = node.register(MemorySegment.ofArray(new byte[600 * MTU]), 0);
        peer.post(node.jetty.newRequest(TaOpcode.SEND, 1, large, 0, 600 * MTU).to(JETTY, 0));
        peer.poll();
        peer.operation("11000000" + status + "100400");
        assertThat(peer.results()).containsExactly(result);
        large.store(0, MemorySegment.ofArray(filled(600 * MTU)), 0, 600 * MTU);
        peer.acknowledge(511);
        assertThat(peer.transactions())
                .singleElement()
                .asString()
                .startsWith("001C")
                .doesNotContain("5E");
    }

    @ParameterizedTest(name = "status {0}")
    @ValueSource(strings = {"00", "62"})
    void aBufferIsNotReadAgainOnceItsWorkHasCompleted(String status) {
        node.write(1, 0, SEGMENT, 0, 8);
        node.write(2, 8, SEGMENT, 0, 8);
        peer.poll();
        peer.operation("11000000" + status + "100400");
        assertThat(peer.results()).hasSize(1);
        peer.setMemory(0, "5E".repeat(8));
        peer.respond(0, "60");
        assertThat(peer.transactions()).hasSize(2).noneMatch(packet -> packet.contains("5E"));
    }

    @Test
    void aResponseToARequestThatHasNotLeftIsDropped() {
        node.read(1, 0, SEGMENT, 0, 1);
        peer.operation("12000000 00100400 00000000 00000000 AB");
        peer.respond(0, "A2");
        assertThat(peer.results()).isEmpty();
        assertThat(peer.memory(0, 1)).isEqualTo("00");
        assertThat(node.engine.tally().of(Syndrome.RESPONSE_UNEXPECTED)).isOne();
        assertThat(node.engine.tally().of(Syndrome.PSN_INVALID)).isOne();
    }

    @Test
    void anEndlessResponseStaysWithinItsBuffer() {
        node.read(1, 0, SEGMENT, 0, MTU + 1);
        peer.poll();
        for (int packet = 0; packet < 20; packet++) {
            peer.packet(
                    packet == 19,
                    hex("12000000 00100400 00000000 %08X", 4 * packet) + "AB".repeat(MTU));
        }
        assertThat(peer.results()).containsExactly(Syndrome.RESPONSE_LENGTH_MISMATCH);
        assertThat(peer.memory(MTU + 1, 20 * MTU)).doesNotContain("AB");
    }

    @Test
    void anEndlessMessageTakesOneBufferAndGetsOneResponse() {
        node.receive(1, 0, 2 * MTU + 1);
        node.receive(2, 0, 1 << 20);
        for (int packet = 0; packet < 100; packet++) {
            peer.packet(false, messagePacket(4 * packet));
        }
        assertThat(peer.transactions()).containsExactly("1100000062100005");
        assertThat(node.results()).containsExactly(Syndrome.RECEIVE_BUFFER_TOO_SMALL);
        assertThat(peer.memory(2 * MTU + 1, 100 * MTU).indexOf("AB")).isEqualTo(-1);
    }

    @ParameterizedTest(name = "Offset {0}")
    @ValueSource(ints = {0, 8, 0x40_0004, 0xFF_FFFF})
    void anOffsetCannotPlaceAPacket(int offset) {
        node.receive(1, 0, 1 << 20);
        peer.packet(false, messagePacket(0));
        peer.packet(true, messagePacket(offset));
        assertThat(peer.results()).containsExactly(Syndrome.REQUEST_MALFORMED);
        assertThat(peer.memory(MTU, 4 * MTU)).doesNotContain("AB");
    }

    @Test
    void anUnfinishedMessageGivesItsBufferBackAtThePeerTimeout() {
        node.receive(1, 0, 1 << 20);
        peer.packet(false, messagePacket(0));
        peer.waitFor(ScriptedPeer.PEER_TIMEOUT_NS);
        assertThat(node.results()).containsExactly(Syndrome.MESSAGE_ABANDONED);
        node.assertAtRest();
    }

    @Test
    void earlyPacketsAreBoundedAndFreedAtThePeerTimeout() {
        var group =
                new ScriptedPeer(0, 0, new Service(ServiceMode.ROI, Profile.ofKey(0x2_0204)))
                        .connect();
        for (group.channel = 0; group.channel < 5; group.channel++) {
            for (int packet = 1; packet <= 2100; packet++) {
                group.inject(group.rtph(true, packet, packet));
            }
            assertThat(group.node.engine.entity().objectsInUse())
                    .isEqualTo(Math.min(2048 * (group.channel + 1), 8192));
        }
        group.waitFor(ScriptedPeer.PEER_TIMEOUT_NS);
        group.node.assertAtRest();
    }

    @ParameterizedTest
    @EnumSource(names = {"RTP", "CTP"})
    void requestsWhoseTurnNeverComesAreBoundedAndFreedAtThePeerTimeout(TransportMode transport) {
        var rot = OrderCasesTest.rotTarget(transport);
        rot.operation(hex(EMPTY_WRITE, 0xFFFF, "11100006"));
        rot.poll();
        for (int tassn = 1; tassn <= 1025; tassn++) {
            rot.operation(hex(EMPTY_WRITE, tassn, "20200001"));
            rot.operation(hex(EMPTY_WRITE, tassn, "20200002"));
        }
        // The 2,049th is asked to come again, and so is all that waits with it.
        assertThat(rot.node.engine.tally().of(Syndrome.OUT_OF_TURN)).isEqualTo(1025);
        rot.operation(hex(EMPTY_WRITE, 2048, "20200002"));
        assertThat(rot.node.refusals())
                .as("beyond the window")
                .containsExactly(Syndrome.REQUEST_MALFORMED);
        rot.waitFor(2 * ScriptedPeer.PEER_TIMEOUT_NS);
        rot.node.assertAtRest();
        assertThat(rot.node.engine.entity().sequenceContexts())
                .as("a channel ends with all its contexts; CTP loses only the one that was stuck")
                .isEqualTo(rot.isRtp() ? 0 : 1);
    }

    @Test
    void sequenceContextsAreBoundedForAConduitAndForTheEndpoint() {
        var ctp = ScriptedPeer.connected(ServiceMode.ROT, TransportMode.CTP);
        for (int source = 0; source < 66; source++) {
            flood(ctp, source, 1100, hex(EMPTY_WRITE, 0, "11100000"));
            ctp.poll();
            assertThat(ctp.node.engine.entity().sequenceContexts())
                    .isEqualTo(Math.min(1023 * (source + 1), 65_536));
        }
        assertThat(Framing.packetOf(ctp.frames.getFirst()))
                .as("carried out, with no context")
                .endsWith("1100000000100000");
    }

    @Test
    void responsesThatCannotLeaveAreBoundedForTheEndpointWithAShareForEachPeer() {
        var ctp = ScriptedPeer.connected(ServiceMode.ROI, TransportMode.CTP);
        for (int source = 0; source < 66; source++) {
            flood(ctp, source, 4096, hex(EMPTY_WRITE, 0, "10100000"));
        }
        assertThat(ctp.node.engine.entity().objectsInUse()).isEqualTo(262_144 + 2 * 64);
        ctp.node.engine.close();
        ctp.poll();
        ctp.node.assertAtRest();
    }

    @Test
    void refusalsThatAreNeverRetriedAreBoundedForTheEndpoint() {
        var ctp = ScriptedPeer.connected(ServiceMode.ROI, TransportMode.CTP);
        for (int source = 0; source < 18; source++) {
            flood(ctp, source, 4096, hex("00180000 18100000 00000400 00000000 DEADBEEF"));
            ctp.poll();
        }
        assertThat(ctp.node.engine.entity().refusalsKept()).isEqualTo(65_536 + 2 * 64);
    }

    @Test
    void endlessSourcesAndProfilesNeitherFillTheTableNorEndAChannel() {
        var ctp = new Framing(TransportMode.CTP, HeaderFormat.CNA24, 1);
        node.write(1, 0, SEGMENT, 0, 1);
        for (int count = 0; count < Transport.MAX_CONDUITS + 600; count++) {
            peer.injectFrame(ctp.frame(0x1000 + count, 0x101, 0, "40" + "00".repeat(16)));
            if (count < 600) {
                String key =
                        hex(
                                "%016X",
                                (count & 15) << 20
                                        | (count >> 4) % 3 << 12
                                        | count / 48 % 5 << 8
                                        | count / 240 << 4);
                peer.tell(0, peer.hello(0, 0).replace("0000000000020000", key));
                peer.poll();
            }
        }
        peer.poll();
        assertThat(node.engine.tally().of(Syndrome.PEER_LIMIT_REACHED)).isPositive();
        peer.operation("11000000 00100400");
        assertThat(peer.results()).containsExactly(Syndrome.NONE);
    }

    @Test
    void groupsCountTowardsTheLimitByTheirChannels() {
        var ofSixteen = new Service(ServiceMode.ROI, Profile.ofKey(0x2_000F));
        WorkQueues jetty = node.engine.createJetty(node.jettySettings(ofSixteen));
        IntConsumer writeTo =
                cna ->
                        node.engine.post(
                                jetty.newRequest(TaOpcode.WRITE, 0, node.region, 0, 0)
                                        .to(new Remote(cna, 0, 0, 0, 0, 0), 0));
        IntStream.range(0x1000, 0x1000 + 512).forEach(writeTo);

        assertThatThrownBy(() -> writeTo.accept(0x2000)).hasMessageContaining("8192 channels");
    }

    @ParameterizedTest
    @EnumSource(names = {"LDCP", "CAQM"})
    void lyingCetphsNeitherStopASenderNorLiftItsWindow(Signal signal) {
        var liar = ScriptedPeer.connected(ServiceMode.ROI, Framing.USUAL, signal);
        String ack = "03 00 030405 000102 00 %06X 00 000000 %08X %s";
        IntStream.range(0, 3).forEach(id -> liar.node.write(id, 0, SEGMENT, 0, 1 << 20));
        liar.poll();
        int sent = liar.frames.size();
        liar.inject(
                hex(ack, sent - 1, 0x3FFF_FFFF, signal == Signal.LDCP ? "7FFFFFFF" : "00FF0000"));
        assertThat(liar.transactions()).hasSize(1);
        for (int lie = 1; lie < 200; lie++) {
            liar.inject(
                    hex(
                            ack,
                            sent,
                            0x3FFF_FFFF * (lie + 1),
                            signal == Signal.LDCP ? "7FFFFFFF" : "0100FFFF"));
        }
        liar.poll();
        assertThat(liar.frames.size()).isBetween(1, 512);
    }

    /**
     * Sends a request over CTP from another source, again and again, each time with another RCID.
     */
    private static void flood(ScriptedPeer peer, int source, int count, String request) {
        int cna = 0x1000 + source;
        byte[] frame =
                peer.framing.frame(
                        cna, 0x101, 0, peer.framing.dataHeaders(cna, 0x101, "") + request);
        MemorySegment bytes = MemorySegment.ofArray(frame);
        var icrc = new Icrc();
        for (int rcId = 0; rcId < count; rcId++) {
            Btah.setIniRcId(bytes, 20, rcId);
            icrc.seal(bytes, 0, frame.length);
            peer.injectFrame(frame);
        }
    }

    private static String messagePacket(int offset) {
        return hex("00180000 18100005 00000400 %08X DEADBEEF", offset) + "AB".repeat(MTU);
    }

    private static byte[] filled(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) 0x5E);
        return bytes;
    }
}
