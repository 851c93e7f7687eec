package io.ubswitch.testkit;

import static io.ubswitch.status.Syndrome.JETTY_SUSPENDED;
import static io.ubswitch.status.Syndrome.NONE;
import static io.ubswitch.status.Syndrome.RECEIVER_NOT_READY;
import static io.ubswitch.status.Syndrome.REMOTE_ABORT;
import static io.ubswitch.status.Syndrome.RESPONSE_POISONED;
import static io.ubswitch.testkit.Server.PATIENCE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.service.ExceptionMode;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsTest {
    private final TestFabric fabric = TestFabric.start();
    private final Context near = fabric.endpoint();
    private final Context far = fabric.endpoint();
    private final Server server = Server.on(far);
    private RemoteSegment data;

    @BeforeEach
    void importData() throws Exception {
        data = server.from(near);
    }

    @AfterEach
    void close() {
        fabric.close();
    }

    @Test
    void aMessageIsRefusedAsOftenAsArmed() throws Exception {
        var receiver = Client.on(far, b -> b);
        for (int id = 0; id < 4; id++) {
            receiver.jetty().postReceive(id, receiver.local(), 0, 8);
        }
        RemoteJetty inbox = near.importJetty(receiver.jetty().descriptor(), 0, PATIENCE);
        var client = Client.on(near, b -> b.retryLimit(1));
        fabric.faults(far).receiverNotReady(2).receiverNotReady(3).receiverNotReady(3);

        assertThat(inTurn(client, 4, i -> client.jetty().postSend(i, client.local(), 0, 8, inbox)))
                .containsExactly(NONE, NONE, RECEIVER_NOT_READY, NONE);
        assertThat(far.count(Syndrome.NO_RECEIVE_BUFFER)).isEqualTo(3);
        assertThat(receiver.results(3)).containsOnly(NONE);
    }

    @ParameterizedTest
    @EnumSource(names = {"ROI", "ROT", "ROL"})
    void aPageFaultIsRetriedAndRunsOnce(ServiceMode mode) throws Exception {
        var client = Client.on(near, b -> b.serviceMode(mode));
        fabric.faults(far).pageFault(2);

        assertThat(add(client, 1)).containsExactly(NONE);
        assertThat(far.count(Syndrome.PAGE_NOT_PRESENT)).isZero();
        assertThat(add(client, 2)).containsExactly(NONE, NONE);
        assertThat(far.count(Syndrome.PAGE_NOT_PRESENT)).isEqualTo(1);
        assertThat(sum()).isEqualTo(3);
    }

    @Test
    void aTokenStaysRevokedUntilItIsSet() throws Exception {
        var client = Client.on(near, b -> b);
        fabric.faults(far).revokeToken(2);

        assertThat(add(client, 3)).containsExactly(NONE, REMOTE_ABORT, REMOTE_ABORT);
        assertThat(far.count(Syndrome.TOKEN_REVOKED)).isEqualTo(2);
        server.segment().token().set(Server.TOKEN);
        assertThat(add(client, 1)).containsExactly(NONE);
        assertThat(sum()).isEqualTo(2);
    }

    @Test
    void aPoisonedWriteStoresNothing() throws Exception {
        var client = Client.on(near, b -> b);
        client.local().memory().fill((byte) 7);
        fabric.faults(near).poison(2);

        assertThat(
                        inTurn(
                                client,
                                3,
                                i -> client.jetty().postWrite(i, client.local(), 0, data, i, 1)))
                .containsExactly(NONE, REMOTE_ABORT, NONE);
        assertThat(server.segment().memory().asSlice(0, 3).toArray(JAVA_BYTE))
                .containsExactly(7, 0, 7);
        assertThat(far.count(Syndrome.REQUEST_POISONED)).isEqualTo(1);
    }

    @Test
    void aReadGetsPoison() throws Exception {
        var client = Client.on(near, b -> b);
        fabric.faults(far).poison(2);

        assertThat(
                        inTurn(
                                client,
                                3,
                                i -> client.jetty().postRead(i, client.local(), 0, data, 0, 8)))
                .containsExactly(NONE, RESPONSE_POISONED, NONE);
    }

    @ParameterizedTest
    @EnumSource(names = {"ROI", "ROT", "ROL"})
    void aJettyIsSuspendedAndResumes(ServiceMode mode) throws Exception {
        var client = Client.on(near, b -> b.serviceMode(mode).exceptionMode(ExceptionMode.SUSPEND));
        fabric.faults(near).suspend(2);

        assertThat(add(Client.on(near, b -> b), 2)).containsOnly(NONE);
        assertThat(add(client, 3)).containsExactly(NONE, REMOTE_ABORT, JETTY_SUSPENDED);
        assertThat(client.jetty().state()).isEqualTo(JettyState.SUSPEND);
        assertThat(near.pollEvent().orElseThrow().kind()).isEqualTo(EventKind.JETTY_SUSPENDED);
        client.jetty().setState(JettyState.READY);
        assertThat(add(client, 1)).containsExactly(NONE);
        assertThat(sum()).isEqualTo(4);
    }

    @Test
    void misuseIsRefused() {
        Faults faults = fabric.faults(near);

        assertThatIllegalArgumentException().isThrownBy(() -> faults.poison(0));
        near.close();
        assertThatIllegalStateException().isThrownBy(() -> faults.poison(1));
    }

    private long sum() {
        return server.segment().memory().get(JAVA_LONG, 0);
    }

    private List<Syndrome> add(Client client, int count) throws Exception {
        return inTurn(
                client,
                count,
                i -> client.jetty().postFetchAdd(i, client.local(), 0, data, 0, 1, 0));
    }

    private static List<Syndrome> inTurn(Client client, int count, IntConsumer post)
            throws Exception {
        List<Syndrome> results = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            post.accept(index);
            results.addAll(client.results(1));
        }
        return results;
    }
}
