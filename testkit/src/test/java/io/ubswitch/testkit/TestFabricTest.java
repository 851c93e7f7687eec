package io.ubswitch.testkit;

import static io.ubswitch.testkit.Server.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Counter;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.status.Syndrome;
import java.io.File;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TestFabricTest {
    private final TestFabric fabric = TestFabric.start(7);

    @AfterEach
    void close() {
        fabric.close();
    }

    @Test
    void sixtyFourEndpointsReachOne() throws Exception {
        var server = Server.on(fabric.endpoint());
        for (int count = 0; count < 64; count++) {
            Context client = fabric.endpoint();
            assertThat(client.cna()).isEqualTo(count + 2);
            assertThat(client.createAsyncJetty().fetchAdd(server.from(client), 0, 1))
                    .isEqualTo(count);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CNA24", "IPV4", "IPV6"})
    void ownSettingsApply(HeaderFormat format) throws Exception {
        var server =
                Server.on(fabric.endpoint(b -> b.cna(0x202).portCna(0x203).headerFormat(format)));
        Context client = fabric.endpoint(b -> b.headerFormat(format).callerDriven(true));

        assertThat(server.context().cna()).isEqualTo(0x202);
        assertThat(client.isCallerDriven()).isTrue();
        writeAndCompare(client, server);
    }

    @Test
    void lostPacketsAreSentAgain() throws Exception {
        var server = Server.on(fabric.endpoint());
        Context client = fabric.endpoint(b -> b.mtu(1024));
        fabric.cable(server.context()).lose(0.1);

        writeAndCompare(client, server);

        assertThat(client.count(Counter.RETRANSMITS)).isGreaterThan(10);
    }

    @Test
    void delayedPacketsAreLate() throws Exception {
        var server = Server.on(fabric.endpoint());
        Context client = fabric.endpoint();
        RemoteSegment data = server.from(client);
        AsyncJetty jetty = client.createAsyncJetty();
        jetty.fetchAdd(data, 0, 1);
        fabric.cable(client).delay(Duration.ofMillis(100));

        long startNs = System.nanoTime();
        assertThat(jetty.fetchAdd(data, 0, 1)).isEqualTo(1);

        assertThat(Duration.ofNanos(System.nanoTime() - startNs).toMillis()).isGreaterThan(90);
    }

    @Test
    void workWaitsWhileTheCableIsCut() throws Exception {
        var server = Server.on(fabric.endpoint());
        Context client = fabric.endpoint();
        RemoteSegment data = server.from(client);

        fabric.cable(client).cut();
        var sum = client.createAsyncJetty().fetchAddAsync(data, 0, 1);
        assertThatThrownBy(() -> sum.get(100, TimeUnit.MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        fabric.cable(client).restore();

        assertThat(sum.get()).isZero();
    }

    @Test
    void eitherOfTwoPortsIsEnough() throws Exception {
        var server = Server.on(fabric.endpoint(2, _ -> {}));
        Context client = fabric.endpoint();
        for (int port = 0; port < 2; port++) {
            fabric.cable(server.context(), port).cut();
            writeAndCompare(client, server);
            fabric.cable(server.context(), port).restore();
        }
    }

    @Test
    void aKilledEndpointSaysNothingAndCanRestart() throws Exception {
        var server = Server.on(fabric.endpoint(b -> b.cna(9)));
        Context client = fabric.endpoint();
        RemoteSegment stale = server.from(client);

        fabric.kill(server.context());
        var sum = client.createAsyncJetty().fetchAddAsync(stale, 0, 1);
        assertThatThrownBy(() -> sum.get(100, TimeUnit.MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        var successor = Server.on(fabric.endpoint(b -> b.cna(9)));

        assertThatThrownBy(sum::get)
                .cause()
                .isInstanceOfSatisfying(
                        FabricException.class,
                        failure ->
                                assertThat(failure.syndrome()).isEqualTo(Syndrome.PEER_RESTARTED));
        writeAndCompare(client, successor);
    }

    @Test
    void portsRunOutAndComeBack() {
        Context last = null;
        for (int ports = 0; ports < 128; ports += 8) {
            last = fabric.endpoint(8, _ -> {});
        }
        assertThatIllegalStateException()
                .isThrownBy(fabric::endpoint)
                .withMessageContaining("all 128 ports");
        last.close();

        assertThat(fabric.endpoint(8, _ -> {}).cna()).isEqualTo(17);
    }

    @Test
    void misuseIsRefused() throws Exception {
        var server = Server.on(fabric.endpoint());
        Context context = server.context();
        var address = new InetSocketAddress("127.0.0.1", 1);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> fabric.endpoint(b -> b.cna(context.cna())))
                .withMessageContaining("0x000001 is in use");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> fabric.endpoint(b -> b.listen(address)))
                .withMessageContaining("leave out listen");
        assertThatIllegalArgumentException().isThrownBy(() -> fabric.endpoint(9, _ -> {}));
        assertThatIllegalArgumentException().isThrownBy(() -> fabric.cable(context, 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> fabric.cable(context).lose(Double.NaN));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> fabric.cable(context).delay(Duration.ofHours(1)));
        writeAndCompare(fabric.endpoint(), server);

        context.close();
        assertThatIllegalArgumentException().isThrownBy(() -> fabric.cable(context));
        fabric.close();
        assertThatIllegalStateException().isThrownBy(fabric::endpoint);
    }

    @Test
    void closingLeavesNoThreadOrDescriptor() throws Exception {
        writeAndCompare(fabric.endpoint(), Server.on(fabric.endpoint()));
        fabric.close();
        int descriptors = openDescriptors();

        try (var another = TestFabric.start()) {
            writeAndCompare(another.endpoint(), Server.on(another.endpoint()));
            assertThat(openDescriptors()).isGreaterThan(descriptors);
        }

        assertThat(openDescriptors()).isLessThanOrEqualTo(descriptors);
        await().pollDelay(Duration.ZERO)
                .atMost(PATIENCE)
                .untilAsserted(
                        () ->
                                assertThat(Thread.getAllStackTraces().keySet())
                                        .noneMatch(t -> t.getName().startsWith("ubswitch")));
    }

    private static int openDescriptors() {
        return new File("/proc/self/fd").list().length;
    }

    private static void writeAndCompare(Context client, Server server) throws Exception {
        byte[] bytes = new byte[(int) server.segment().length()];
        new Random(client.count(Counter.FRAMES_SENT)).nextBytes(bytes);

        client.createAsyncJetty().write(MemorySegment.ofArray(bytes), server.from(client), 0);

        assertThat(server.segment().memory().mismatch(MemorySegment.ofArray(bytes))).isEqualTo(-1);
    }
}
