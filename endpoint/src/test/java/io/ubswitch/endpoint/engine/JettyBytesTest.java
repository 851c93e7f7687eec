package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.JETTY;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Alarms;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the function layer adds to the wire, and its timers, in virtual time. */
class JettyBytesTest {
    private static final String SEND = "0018%04X 18100005 00000400 00000000 DEADBEEF 11";

    private final ScriptedPeer peer = ScriptedPeer.connected(0);
    private final Node node = peer.node;

    @Test
    void aSendCarriesItsHintItsUserHeaderTheFceAndTheEBit() {
        Remote group =
                new Remote(0x202, 0x77, Remote.GROUP | 0x20, 0, 0, Node.TOKEN).withHint(0x5A);
        Work send = node.jetty.newRequest(TaOpcode.SEND, 1, node.region, 0, 1).to(group, 0);
        send.isSolicited = true;
        send.isExclusive = true;
        send.hasUserHeader = true;
        send.userHeader = 0xCAFE0123;
        peer.post(send);
        assertThat(peer.transactions())
                .containsExactly(hex("00190000 5C500400 CAFE0123 5A200020 00000000 DEADBEEF 00"));
    }

    @Test
    void aJettyInResetAnswersNothingUnlessSilenceWouldPassForSuccess() {
        node.engine.setState(node.jetty, JettyState.RESET);
        peer.operation(SEND.formatted(0));
        assertThat(peer.transactions()).isEmpty();
        assertThat(node.refusals()).isEmpty();

        var rol = ScriptedPeer.connected(0, ServiceMode.ROL, Retransmission.GO_BACK_N);
        rol.node.engine.setState(rol.node.jetty, JettyState.RESET);
        rol.operation(SEND.formatted(0));
        assertThat(rol.sent()).singleElement().asString().matches(".{24}62.*");
    }

    @Test
    void aMessageThatALivePeerLeavesUnansweredFailsAlone() {
        node.send(1, 0, 1, JETTY);
        peer.sent();
        peer.acknowledge(0);
        int writes = 0;
        while (peer.results().isEmpty() && peer.nowNs < 2 * ScriptedPeer.PEER_TIMEOUT_NS) {
            peer.nowNs += ScriptedPeer.RTO_NS;
            peer.operation(
                    "0318%04X 90100005 0000000000001000 00000100 00000001 DEADBEEF 01"
                            .formatted(writes++));
            peer.sent();
            peer.acknowledge(writes);
        }
        assertThat(peer.results()).containsExactly(Syndrome.MESSAGE_UNANSWERED);
        assertThat(peer.nowNs)
                .isBetween(ScriptedPeer.PEER_TIMEOUT_NS, ScriptedPeer.PEER_TIMEOUT_NS * 3 / 2);
        assertThat(node.refusals()).as("events of the channel").isEmpty();
    }

    @Test
    void anEventComesByCountOrByTimerAndOnceForEachArming() {
        var completions = new Completions();
        var usual = node.jettySettings();
        WorkQueues jetty =
                node.engine.createJetty(
                        new WorkQueues.Settings(
                                8,
                                8,
                                Node.TOKEN,
                                completions,
                                completions,
                                usual.service(),
                                usual.npiId(),
                                false));
        List<Long> rings = new ArrayList<>();
        Alarms.Alarm alarm =
                node.engine.alarms().watch(completions, 3, 500, () -> rings.add(peer.nowNs));
        Runnable message =
                () -> {
                    jetty.postReceive(0, node.region, 0, 1);
                    peer.operation(SEND.formatted(0).replace("00000400", "00000401"));
                    peer.poll();
                };
        alarm.arm(false);
        message.run();
        assertThat(node.engine.nextDeadlineNs()).isEqualTo(500);
        peer.nowNs = 499;
        message.run();
        assertThat(rings).isEmpty();
        peer.nowNs = 500;
        peer.poll();
        message.run();
        assertThat(rings).containsExactly(500L);

        for (Work work = completions.poll(); work != null; work = completions.poll()) {
            work.recycle();
        }
        alarm.arm(false);
        peer.nowNs = 600;
        message.run();
        message.run();
        message.run();
        peer.nowNs = 2000;
        peer.poll();
        assertThat(rings).containsExactly(500L, 600L);
    }
}
