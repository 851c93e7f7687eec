package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.A;
import static io.ubswitch.endpoint.Pair.B;
import static io.ubswitch.endpoint.Pair.PATIENCE;
import static io.ubswitch.endpoint.Pair.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.service.GroupPolicy;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class JettyFamilyTest extends TwoSides {
    @Test
    void aJfsSendsToAJfrAndCannotBeSentTo() throws Exception {
        Jfs jfs = a.context().jetty(a.completions()).createJfs();
        Jfr jfr = atB().token(5).createJfr().publish("queue");
        jfr.postReceive(1, b.segment(), 0, 100);
        jfs.postSend(2, a.segment(), 0, 100, a.context().importJetty(B, "queue", 5, PATIENCE));
        a.next().orThrow();
        Completion received = b.next().orThrow();
        assertThat(received.jettyId()).isEqualTo(jfr.id());
        assertThat(received.peerJettyId()).isEqualTo(jfs.id());

        b.jetty().postSend(3, b.segment(), 0, 1, received.sender(0));
        assertThat(b.next().syndrome()).isEqualTo(Syndrome.REMOTE_ABORT);
        assertThat(a.context().pollEvent().orElseThrow().syndrome())
                .isEqualTo(Syndrome.JETTY_UNKNOWN);
    }

    @Test
    void jettiesShareAJfrWhichOutlivesThemAndWarnsAtItsLimit() throws Exception {
        Jfr jfr = atB().createJfr();
        Jetty first = atB().token(1).sharedJfr(jfr).create();
        Jetty second = atB().token(2).sharedJfr(jfr).create();
        IntStream.range(0, 3).forEach(id -> jfr.postReceive(id, b.segment(), 0, 8));
        jfr.setReceiveLimit(2);
        assertThatIllegalStateException()
                .isThrownBy(() -> first.postReceive(9, b.segment(), 0, 8))
                .withMessageContaining("JFR " + jfr.id());

        assertThat(send(imported(first.descriptor(), 1))).isEqualTo(Syndrome.NONE);
        assertThat(b.next())
                .extracting(Completion::id, Completion::jettyId)
                .containsExactly(0L, first.id());
        assertThat(b.context().pollEvent()).isEmpty();
        first.close();
        for (long id = 1; id < 3; id++) {
            assertThat(send(imported(second.descriptor(), 2))).isEqualTo(Syndrome.NONE);
            assertThat(b.next())
                    .extracting(Completion::id, Completion::jettyId)
                    .containsExactly(id, second.id());
        }
        assertThat(b.context().pollEvent().orElseThrow())
                .extracting(Event::kind, Event::jettyId)
                .containsExactly(EventKind.RECEIVE_LIMIT, jfr.id());
        assertThat(b.context().pollEvent()).isEmpty();
    }

    /** The members have 6, 9 and 7 receives, and the hints are 4, 4, 0, 2, 255, 7. */
    @ParameterizedTest
    @CsvSource({"HASH, 1 1 0 2 0 1", "ROUND_ROBIN, 0 1 2 0 1 2", "DEPTH, 1 1 2 1 2 0"})
    void aGroupChoosesByItsPolicy(GroupPolicy policy, String expected) throws Exception {
        List<Receiver> members = List.of(atB().create(), atB().createJfr(), atB().create());
        int[] depths = {6, 9, 7};
        for (int member = 0; member < 3; member++) {
            for (int count = 0; count < depths[member]; count++) {
                members.get(member).postReceive(member, b.segment(), 0, BYTES);
            }
        }
        b.context().createJettyGroup(policy, 9, members).publish("group");
        RemoteJetty group = a.context().importJetty(B, "group", 9, PATIENCE);
        List<String> chosen = new ArrayList<>();
        for (int hint : new int[] {4, 4, 0, 2, 255, 7}) {
            a.jetty().postSend(0, a.segment(), 0, 20_000, group.withHint(hint));
            assertThat(a.next().orThrow().peerJettyId()).isEqualTo(group.id());
            chosen.add(Long.toString(b.next().orThrow().id()));
        }
        assertThat(String.join(" ", chosen)).isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource
    void aGroupPassesOverMembersThatAreGoneAndHasATokenOfItsOwn(GroupPolicy policy)
            throws Exception {
        List<Jetty> members = List.of(atB().create(), atB().create(), atB().create());
        JettyGroup group = b.context().createJettyGroup(policy, 9, members);
        RemoteJetty remote = imported(group.descriptor(), 9);
        members.get(0).close();
        members.get(1).setState(JettyState.ERROR);
        members.get(2).postReceive(0, b.segment(), 0, 8);
        assertThat(send(remote.withToken(0))).isEqualTo(Syndrome.JETTY_TOKEN_MISMATCH);
        assertThat(send(remote)).isEqualTo(Syndrome.NONE);
        assertThat(b.next().jettyId()).isEqualTo(members.get(2).id());
        group.close();
        assertThat(send(remote)).isEqualTo(Syndrome.JETTY_UNKNOWN);
    }

    @Test
    void aBoundJettyTalksToItsPartnerAlone() throws Exception {
        Jetty other = a.context().jetty(a.completions()).create();
        RemoteJetty inbox = a.inboxOf(B);
        b.jetty().bind(b.inboxOf(A));
        b.jetty().postReceive(1, b.segment(), 0, 8);
        b.jetty().postReceive(2, b.segment(), 0, 8);
        other.postSend(0, a.segment(), 0, 8, inbox);
        assertThat(verdict()).isEqualTo(Syndrome.JETTY_BOUND_ELSEWHERE);
        assertThat(send(inbox)).isEqualTo(Syndrome.NONE);

        RemoteJetty stranger = b.context().importJetty(other.descriptor(), 0, PATIENCE);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> b.jetty().postSend(0, b.segment(), 0, 8, stranger))
                .withMessageContaining("bound");
        assertThatIllegalStateException().isThrownBy(() -> b.jetty().bind(stranger));
        assertThat(b.jetty().freeSendSlots()).isEqualTo(256);
        b.jetty().unbind();
        other.postSend(0, a.segment(), 0, 8, inbox);
        assertThat(verdict()).isEqualTo(Syndrome.NONE);
    }

    @ParameterizedTest
    @EnumSource(names = {"RTP", "CTP", "UTP"})
    void aWellKnownIdNeedsNoLookupAndItsSenderCanBeAnswered(TransportMode transport)
            throws Exception {
        a.context().awaitPeer(B, PATIENCE);
        Jetty client = a.context().jetty(a.completions()).transportMode(transport).create();
        Jetty server = atB().wellKnownId(32).create();
        assertThatIllegalStateException()
                .isThrownBy(() -> atB().wellKnownId(32).create())
                .withMessageContaining("taken");
        server.postReceive(1, b.segment(), 0, 8);
        client.postReceive(2, a.segment(), 0, 8);
        client.postSend(3, a.segment(), 8, 8, RemoteJetty.wellKnown(B, 32, 0), Jetty.NO_COMPLETION);
        server.postSend(4, b.segment(), 0, 8, b.next().orThrow().sender(0));
        assertThat(a.next().orThrow())
                .extracting(Completion::id, Completion::peerJettyId)
                .containsExactly(2L, 32);
        server.close();
        assertThat(atB().wellKnownId(32).create().id()).isEqualTo(32);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 1, 3, 31, 1023, 1024})
    void reservedIdsAreRefused(int id) {
        assertThatIllegalArgumentException().isThrownBy(() -> atB().wellKnownId(id));
        assertThatIllegalArgumentException().isThrownBy(() -> RemoteJetty.wellKnown(B, id, 0));
    }

    @Test
    void aJettysTokenRotatesAndIsRevoked() throws Exception {
        RemoteJetty old = a.inboxOf(B);
        IntStream.range(0, 4).forEach(id -> b.jetty().postReceive(id, b.segment(), 0, 8));
        b.jetty().token().rotate(2);
        assertThat(send(old)).isEqualTo(Syndrome.NONE);
        b.jetty().token().rotate(3);
        assertThat(send(old)).isEqualTo(Syndrome.JETTY_TOKEN_MISMATCH);
        assertThat(send(old.withToken(2))).isEqualTo(Syndrome.NONE);
        b.jetty().token().revoke();
        assertThat(send(old.withToken(3))).isEqualTo(Syndrome.TOKEN_REVOKED);
        b.jetty().token().set(TOKEN);
        assertThat(send(old)).isEqualTo(Syndrome.NONE);
    }

    @Test
    void oneJfceServesSeveralJfcsAndCanWaitForSolicitedMessages() throws Exception {
        Jfce events = b.context().createJfce();
        b.context().createJfc().signalTo(events);
        b.completions().signalTo(events);
        RemoteJetty inbox = a.inboxOf(B);
        IntStream.range(0, 4).forEach(id -> b.jetty().postReceive(id, b.segment(), 0, 8));
        assertThat(events.await(Duration.ZERO)).isNull();
        send(inbox);
        assertThat(events.await(PATIENCE)).isSameAs(b.completions());
        send(inbox);
        assertThat(events.await(Duration.ZERO)).as("not rearmed").isNull();
        b.completions().rearm(false);
        assertThat(events.await(Duration.ZERO)).as("completions wait").isSameAs(b.completions());

        b.completions().rearm(true);
        send(inbox);
        assertThat(events.await(Duration.ZERO)).as("not solicited").isNull();
        a.jetty().postSend(0, a.segment(), 0, 8, inbox, Jetty.SOLICITED);
        assertThat(events.await(PATIENCE)).isSameAs(b.completions());
    }

    @Test
    void aSleeperWakesByTheTimerOfAnEventThatLacksItsCount() throws Exception {
        Jfce events = b.context().createJfce();
        b.completions().signalTo(events, 100, Duration.ofMillis(5));
        b.jetty().postReceive(0, b.segment(), 0, 8);
        send(a.inboxOf(B));
        assertThat(events.await(PATIENCE)).isSameAs(b.completions());
    }

    @Test
    void aFloodOfRefusalsPushesOutNoEventOfAJetty() throws Exception {
        b.jetty().postReceive(0, b.segment(), 0, 8);
        b.jetty().setReceiveLimit(1);
        RemoteJetty inbox = a.inboxOf(B);
        send(inbox);
        for (int count = 0; count < 300; count++) {
            a.jetty().postSend(0, a.segment(), 0, 8, inbox.withToken(0));
            a.next();
        }
        assertThat(b.context().pollEvent().orElseThrow().kind()).isEqualTo(EventKind.RECEIVE_LIMIT);
    }

    @Test
    void objectsOfAnotherContextAreRefused() {
        Jfr jfr = atB().createJfr();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> a.context().jetty(a.completions()).sharedJfr(jfr).create());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> a.context().createJettyGroup(GroupPolicy.HASH, 0, List.of(jfr)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> a.completions().signalTo(b.context().createJfce()));
        assertThatIllegalStateException().isThrownBy(() -> a.completions().rearm(false));
    }

    private JettyBuilder atB() {
        return b.context().jetty(b.completions());
    }

    private Syndrome send(RemoteJetty to) throws InterruptedException {
        a.jetty().postSend(0, a.segment(), 0, 8, to);
        return verdict();
    }
}
