package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whole frames of every opcode, on every stack of headers that carries it (appendix B.2). */
class OpcodeBytesTest {
    private static final String ZERO_RTPH = hex("8100 000102 030405 00 000000 00 000000");

    static Stream<Arguments> stacks() {
        return Framing.all()
                .flatMap(
                        framing ->
                                Stream.of(ServiceMode.ROI, ServiceMode.UNO)
                                        .filter(framing::carries)
                                        .map(mode -> Arguments.of(framing, mode)));
    }

    @ParameterizedTest(name = "{1} over {0}")
    @MethodSource("stacks")
    void anInitiatorSendsEachRequestAndTakesItsResponse(Framing framing, ServiceMode mode) {
        for (Exchange exchange : exchanges(framing, mode)) {
            var peer = ScriptedPeer.connected(mode, framing, Signal.NONE);
            peer.setMemory(0, Exchange.SOURCE);
            peer.post(exchange.work(peer.node.jetty, 1, peer.node.region));
            String rtph =
                    mode == ServiceMode.UNO ? ZERO_RTPH.replace("040500", "040580") : ZERO_RTPH;
            assertThat(dataFrames(peer))
                    .as(exchange.name())
                    .containsExactly(frame(framing, rtph, request(exchange, framing)));
            if (mode != ServiceMode.UNO) {
                assertThat(peer.results()).as(exchange.name()).isEmpty();
                peer.operation(exchange.response());
            } else if (peer.isRtp()) {
                peer.acknowledge(0);
            }
            assertThat(peer.results()).as(exchange.name()).containsExactly(Syndrome.NONE);
            boolean isFetched =
                    TaOpcode.fetches(exchange.opcode())
                            && exchange.opcode() != TaOpcode.ATOMIC_STORE;
            assertThat(peer.memory(0, 4))
                    .as(exchange.name())
                    .isEqualTo(isFetched ? "05000000" : "A1A2A3A4");
        }
    }

    @ParameterizedTest(name = "{1} over {0}")
    @MethodSource("stacks")
    void aTargetCarriesOutEachRequestAndAnswersIt(Framing framing, ServiceMode mode) {
        for (Exchange exchange : exchanges(framing, mode)) {
            var peer = target(framing, mode);
            peer.operation(request(exchange, framing));
            assertThat(dataFrames(peer))
                    .as(exchange.name())
                    .isEqualTo(
                            mode == ServiceMode.UNO
                                    ? List.of()
                                    : List.of(frame(framing, ZERO_RTPH, exchange.response())));
            assertThat(peer.memory(0x40, 8)).as(exchange.name()).isEqualTo(exchange.effect());
            assertThat(peer.results())
                    .as(exchange.name())
                    .hasSize(TaOpcode.isMessage(exchange.opcode()) ? 1 : 0);
            assertThat(peer.node.refusals()).as(exchange.name()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RTP", "CTP", "BYPASS"})
    void aPoisonedRequestStoresNothing(TransportMode transport) {
        Framing framing = ScriptedPeer.connected(ServiceMode.ROI, transport).framing;
        for (Exchange exchange : exchanges(framing, ServiceMode.ROI)) {
            var peer = target(framing, ServiceMode.ROI);
            String request = exchange.request();
            peer.operation(
                    request.substring(0, 3)
                            + (request.charAt(3) == '8' ? "C" : "D")
                            + request.substring(4));
            assertThat(peer.transactions())
                    .singleElement()
                    .asString()
                    .matches(transport == TransportMode.BYPASS ? "1.100000" : "1.00000062.*");
            assertThat(peer.node.refusals()).containsExactly(Syndrome.REQUEST_POISONED);
            assertThat(peer.memory(0x40, 0x100)).isEqualTo("05" + "00".repeat(0xFF));
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "RTP, 031C0000 10100400 0000000000001000 01234500 00000040 DEADBEEF",
        "BYPASS, 031C0000 0000000000001000 00012345 DEADBEEF"
    })
    void poisonLeavesAsZerosWithItsBitSet(TransportMode transport, String headers) {
        var peer = ScriptedPeer.connected(ServiceMode.ROI, transport);
        peer.setMemory(0, Exchange.SOURCE);
        Work write = peer.work(TaOpcode.WRITE, 1, 64);
        write.isPoisoned = true;
        peer.post(write);
        assertThat(peer.transactions()).containsExactly(hex(headers) + "00".repeat(64));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "RTP, 06180000 10100005 00000000 00000000 0000000000001000 00000100 00000040 DEADBEEF,"
                + " 12040000 00100005 00000000 00000000",
        "BYPASS, 06180000 0000000000001000 00000001 DEADBEEF, 12040000"
    })
    void aReadWhoseSegmentHasJustClosedReturnsPoison(
            TransportMode transport, String read, String headers) {
        var peer = ScriptedPeer.connected(ServiceMode.ROI, transport);
        peer.setMemory(0, Exchange.SOURCE);
        peer.operation(read);
        peer.node.engine.entity().regions().close(peer.node.region);
        assertThat(peer.transactions()).containsExactly(hex(headers) + "00".repeat(64));
    }

    @ParameterizedTest
    @EnumSource(names = {"CNA16", "CNA24"})
    void managementGoesToItsJettyWithTheMgmtetah(HeaderFormat format) {
        var framing = new Framing(TransportMode.CTP, format, 1);
        var peer = ScriptedPeer.connected(ServiceMode.UNO, framing, Signal.NONE);
        String message = hex("04000004 A1A2A3A4");
        peer.setMemory(0, message);
        peer.post(peer.work(TaOpcode.MANAGEMENT, 1, 8));
        assertThat(dataFrames(peer))
                .containsExactly(frame(framing, "", "1010000080100400" + message));

        var completions = new Completions();
        secondJetty(peer, completions).postReceive(2, peer.node.region, 0x40, 64);
        peer.operation("10100007 00100005" + message);
        assertThat(peer.sent()).isEmpty();
        assertThat(peer.memory(0x40, 8)).isEqualTo(message);
        assertThat(completions.poll())
                .extracting(work -> work.length, work -> work.remoteId)
                .containsExactly(8L, 5);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "01180000 18100005 00000401 00000000 1122334455667788 00000000 00000000 DEADBEEF AB, 1",
        "04180000 18100005 00000401 0000000000001040 00000100 00000001 1122334455667788 DEADBEEF"
                + " 00012345 DEADBEEF AB, 74565"
    })
    void anImmediateValueReachesTheCompletionAlone(String request, long length) {
        var peer = ScriptedPeer.connected(0);
        var completions = new Completions();
        secondJetty(peer, completions).postReceive(2, peer.node.region, 0x40, 64);
        peer.operation(request);
        assertThat(completions.poll())
                .extracting(work -> work.immediate, work -> work.length)
                .containsExactly(0x1122334455667788L, length);
        assertThat(peer.memory(0x40, 64)).isEqualTo("AB" + "00".repeat(63));
    }

    private static WorkQueues secondJetty(ScriptedPeer peer, Completions completions) {
        return peer.node.engine.createJetty(
                new WorkQueues.Settings(
                        1,
                        1,
                        Node.TOKEN,
                        completions,
                        completions,
                        peer.node.jetty.service(),
                        1,
                        true));
    }

    private static ScriptedPeer target(Framing framing, ServiceMode mode) {
        var peer = ScriptedPeer.connected(mode, framing, Signal.NONE);
        peer.setMemory(0x40, Exchange.BEFORE);
        peer.node.receive(1, 0x40, 8);
        return peer;
    }

    private static List<Exchange> exchanges(Framing framing, ServiceMode mode) {
        List<Exchange> all =
                Exchange.of(
                        ScriptedPeer.service(mode, framing, Retransmission.SELECTIVE, Signal.NONE));
        boolean isCompact = framing.transport() == TransportMode.BYPASS;
        assertThat(all)
                .hasSize(mode == ServiceMode.UNO ? (isCompact ? 1 : 3) : (isCompact ? 14 : 18));
        return all;
    }

    /** Nothing is agreed over CTP, so there a request of mode UNO says No_TAACK. */
    private static String request(Exchange exchange, Framing framing) {
        String request = exchange.request();
        return exchange.response().isEmpty() && framing.transport() == TransportMode.CTP
                ? request.substring(0, 8) + "8" + request.substring(9)
                : request;
    }

    private static String frame(Framing framing, String rtph, String body) {
        return HexFormat.of()
                .formatHex(
                        framing.frame(
                                0x101, 0x202, 0, framing.dataHeaders(0x101, 0x202, rtph) + body));
    }

    private static List<String> dataFrames(ScriptedPeer peer) {
        peer.poll();
        return peer.frames.stream()
                .filter(frame -> !peer.isRtp() || frame[Framing.transportAt(frame)] != 2)
                .map(HexFormat.of()::formatHex)
                .toList();
    }
}
