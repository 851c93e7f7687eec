package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.JETTY;
import static io.ubswitch.endpoint.engine.ScriptedPeer.MTU;
import static io.ubswitch.endpoint.engine.ScriptedPeer.RTO_NS;
import static io.ubswitch.endpoint.engine.ScriptedPeer.SEGMENT;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.support.Events;
import io.ubswitch.link.DownCause;
import io.ubswitch.status.Behaviour;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The error classes of section 10.6.2 that an endpoint can meet. A completion queue cannot overflow
 * (B.1.3), and there is no physical layer (C.2 to C.18).
 */
class ErrorClassTest {
    private static final String WRITE =
            "03180000 10100005 0000000000001000 00000100 00000001 DEADBEEF 01";

    private final ScriptedPeer peer = ScriptedPeer.connected(0);
    private final Node node = peer.node;

    @Test
    void classA1AnOpcodeThatTheServiceLacksIsRefusedWhenPosted() {
        assertThatThrownBy(() -> peer.post(peer.work(TaOpcode.PREFETCH_TGT, 1, 1)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("ROI over RTP has no");
        assertThat(peer.sent()).isEmpty();
        node.assertAtRest();
    }

    @Test
    void classA21ARequestThatIsTooLongIsRefusedWhenPosted() {
        var ctp = ScriptedPeer.connected(ServiceMode.ROI, TransportMode.CTP);
        assertThatThrownBy(() -> ctp.node.send(1, 0, MTU + 1, JETTY))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("at most 4096 bytes, not 4097");
        assertThat(ctp.sent()).isEmpty();
        ctp.node.assertAtRest();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "A.2.1, RECEIVE_BUFFER_TOO_SMALL, 00180000 18100005 00000400 00000000 DEADBEEF 0101, 62, 1",
        "A.2.2, TARGET_SEGMENT_CLOSED, 00180000 18100005 00000400 00000000 DEADBEEF 01, 62, 1",
        "A.2.4, REQUEST_POISONED, 001C0000 18100005 00000400 00000000 DEADBEEF 01, 62, 0",
        "A.3.1, REQUEST_UNSUPPORTED, 00380000 18100005 00000400 00000000 DEADBEEF 01, 61, 0",
        "A.3.2, JETTY_TOKEN_MISMATCH, 00180000 18100005 00000400 00000000 00000BAD 01, 62, 0"
    })
    void classAAtATargetRefusesTheRequestAndFailsTheReceiveThatItTook(
            String ubClass, Syndrome cause, String request, String status, int receives) {
        Region closed = node.register(MemorySegment.ofArray(new byte[1]), 0);
        node.jetty.postReceive(1, closed, 0, 1);
        node.engine.entity().regions().close(closed);
        peer.operation(request);
        peer.operation(WRITE);
        assertThat(peer.transactions())
                .containsExactly("11000000" + status + "100005", "1100000000100005");
        assertThat(node.refusals()).containsExactly(cause);
        assertThat(node.results()).isEqualTo(List.of(cause).subList(0, receives));
        assertIs(cause, ubClass, Behaviour.REFUSE);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "A.2.2, SEGMENT_CLOSED, 12000000 00100400 00000000 00000000 01",
        "A.2.3, RESPONSE_LENGTH_MISMATCH, 12000000 00100400 00000000 00000000 0101",
        "A.3.1, REMOTE_UNSUPPORTED, 12000000 61100400 00000000 00000000",
        "A.3.2, REMOTE_ABORT, 12000000 62100400 00000000 00000000",
        "A.3.3, RESPONSE_POISONED, 12040000 00100400 00000000 00000000 01"
    })
    void classAAtAnInitiatorFailsOneRequest(String ubClass, Syndrome cause, String response) {
        Region local = node.register(MemorySegment.ofArray(new byte[1]), 0);
        peer.post(node.jetty.newRequest(TaOpcode.READ, 1, local, 0, 1).to(SEGMENT, 0));
        node.write(2, 0, SEGMENT, 0, 1);
        peer.sent();
        if (cause == Syndrome.SEGMENT_CLOSED) {
            node.engine.entity().regions().close(local);
        }
        peer.operation(response);
        peer.operation("11000001 00100400");
        assertThat(peer.transactions()).as("no retry").isEmpty();
        assertThat(node.results()).containsExactly(cause, Syndrome.NONE);
        assertIs(cause, ubClass, Behaviour.FAIL_REQUEST);
    }

    /** One more attempt goes as poison, so that the target stops holding later requests back. */
    @ParameterizedTest(name = "{0} retries")
    @ValueSource(ints = {0, 7})
    void classA4TheRetriesAreUsedUp(int limit) {
        var service =
                new Service(ServiceMode.ROI, ScriptedPeer.GO_BACK_N.profile(), false, limit, 6);
        var busy = new ScriptedPeer(0, 0, service).connect();
        busy.node.send(1, 0, 1, JETTY);
        for (int attempt = 0; attempt <= limit; attempt++) {
            assertThat(busy.transactions()).singleElement().asString().startsWith("00180000");
            busy.acknowledge(attempt);
            busy.operation("11000000 20100400");
            assertThat(busy.results()).isEmpty();
            busy.nowNs += RTO_NS;
        }
        assertThat(busy.transactions()).singleElement().asString().startsWith("001C0000");
        busy.operation("11000000 62100400");
        assertThat(busy.results()).containsExactly(Syndrome.RECEIVER_NOT_READY);
        assertIs(Syndrome.RECEIVER_NOT_READY, "A.4", Behaviour.FAIL_REQUEST);
    }

    @ParameterizedTest(name = "{0} over {2}")
    @CsvSource({
        "A.5, RESPONSE_TIMEOUT, RTP",
        "A.5, RESPONSE_TIMEOUT, CTP",
        "A.5, RESPONSE_TIMEOUT, BYPASS",
        "B.2.1, RETRIES_EXCEEDED, RTP"
    })
    void aSilentPeerFailsAllItsWorkAndIsNamed(
            String ubClass, Syndrome cause, TransportMode transport) {
        var silent = ScriptedPeer.connected(ServiceMode.ROI, transport);
        silent.node.write(1, 0, SEGMENT, 0, 64);
        silent.node.read(2, 0, SEGMENT, 0, 64);
        silent.sent();
        if (silent.isRtp() && cause == Syndrome.RESPONSE_TIMEOUT) {
            silent.acknowledge(1);
        }
        silent.waitFor(ScriptedPeer.PEER_TIMEOUT_NS - RTO_NS);
        assertThat(silent.results()).isEmpty();
        silent.waitFor(ScriptedPeer.PEER_TIMEOUT_NS / 8);
        assertThat(silent.results()).containsExactly(cause, cause);
        assertThat(silent.node.engine.events().poll())
                .isEqualTo(new Events.Entry(cause, 0x202, 0, 0, 0, 0));
        silent.node.assertAtRest();
        assertIs(cause, ubClass, Behaviour.FAIL_CHANNEL);
    }

    /** Work keeps its place until its completion is polled, so that queue has no limit to pass. */
    @Test
    void classB1AFullQueueIsRefusedWhenPosted() {
        IntStream.range(0, Node.DEPTH).forEach(id -> node.write(id, 0, SEGMENT, 0, 1));
        node.engine.closeJetty(node.jetty);
        assertThatThrownBy(() -> node.write(0, 0, SEGMENT, 0, 1))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("is full");
        assertThat(peer.results()).hasSize(Node.DEPTH);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "B.2.2, TP_OPCODE_UNEXPECTED, 07 00 030405 000102 00 000000 00 000000",
        "B.2.3, TPMSN_MISMATCH, 81 00 030405 000102 00 000000 00 000001",
        "B.3, EID_UNKNOWN, 81 01 030405 000102 00 000000 00 000000 00000001"
                + " 00000000000000000000000000000202 00000000000000000000000000000999"
    })
    void classBDropsThePacketAndRaisesAnEvent(String ubClass, Syndrome cause, String headers) {
        peer.inject(headers + WRITE);
        assertThat(node.engine.events().poll())
                .isEqualTo(new Events.Entry(cause, 0x202, 0, 0, 0, 0));
        assertDroppedAndTheChannelGoesOn(cause, ubClass);
    }

    @Test
    void classC24APayloadOverTheMtuIsDropped() {
        peer.inject(peer.rtph(true, 0, 0) + WRITE + "01".repeat(MTU));
        assertDroppedAndTheChannelGoesOn(Syndrome.FRAME_MALFORMED, "C.24");
    }

    @Test
    void classC28AChangedFrameIsDropped() {
        byte[] frame = ScriptedPeer.frame(peer.rtph(true, 0, 0) + hex(WRITE));
        frame[58] ^= 0x10;
        peer.injectFrame(frame);
        assertDroppedAndTheChannelGoesOn(Syndrome.ICRC_MISMATCH, "C.28");
    }

    /** The link's own tests show what causes these; C.29 and C.30 are protocol errors there. */
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "C.21, LINK_PROTOCOL_ERROR, PROTOCOL_ERROR",
        "C.22, LINK_RETRY_FAILED, PEER_SILENT"
    })
    void aLinksFailureIsAnEventAndFailsNoWork(String ubClass, Syndrome cause, DownCause reported) {
        node.write(1, 0, SEGMENT, 0, 1);
        List<String> request = peer.transactions();
        peer.listener.onDown(reported);
        peer.listener.onUp();
        assertThat(peer.transactions()).isEqualTo(request);
        Events events = node.engine.events();
        assertThat(events.poll())
                .isEqualTo(new Events.Entry(EventKind.PORT_DOWN, 0, cause, 0, 0, 0, 0, 0));
        assertThat(events.poll().kind()).isEqualTo(EventKind.PORT_ACTIVE);
        assertThat(events.poll()).isNull();
        assertThat(node.results()).isEmpty();
        assertIs(cause, ubClass, Behaviour.RESTART_LINK);
    }

    private void assertDroppedAndTheChannelGoesOn(Syndrome cause, String ubClass) {
        assertThat(peer.sent()).isEmpty();
        assertThat(peer.memory(0, 1)).isEqualTo("00");
        assertThat(node.engine.tally().of(cause)).isOne();
        peer.operation(WRITE);
        assertThat(peer.transactions()).containsExactly("1100000000100005");
        assertIs(cause, ubClass, Behaviour.DROP);
    }

    private static void assertIs(Syndrome cause, String ubClass, Behaviour behaviour) {
        assertThat(cause.ubClass()).contains(ubClass);
        assertThat(cause.behaviour()).isEqualTo(behaviour);
    }
}
