package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.B;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.Pair.Side;
import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.internal.Insides;
import io.ubswitch.endpoint.network.IpPlan;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The builders' rarer settings reach the engine, whose own tests show what they do there. */
class SettingsTest {
    private final Pair pair = new Pair();

    SettingsTest() throws IOException {}

    @AfterEach
    void close() {
        pair.close();
    }

    @Test
    void partitionsNetworksAndLanes() throws Exception {
        Side b = pair.open(unusual(pair.builderB()).networkPartition(7, false), 64);
        Side a = pair.open(unusual(pair.builderA()).networkPartition(7, true), 64);
        EngineSettings settings = Insides.get().withEngine(a.context(), Engine::settings);

        assertThat(settings.network().upi()).isEqualTo(5);
        assertThat(settings.network().npis()).containsExactly(0x100_0007);
        assertThat(settings.network().ipPlan()).isEqualTo(new IpPlan(0x0B00_0000, 0xFDL << 56, 0));
        assertThat(settings.network().laneBySl()).startsWith(2, 1, 2, 3);
        assertThat(settings.transport().priorityLanes()).containsExactly(3, 1);
        assertThat(settings.transport().laneWeights()).isEqualTo(Map.of(2, 9));

        a.fill(1);
        a.jetty().postWrite(1, a.segment(), 0, a.dataOf(B), 0, 64);
        a.next().orThrow();
        assertThat(b.memory().mismatch(a.memory())).isEqualTo(-1);
    }

    @Test
    void receivesCanCompleteInAQueueOfTheirOwn() throws Exception {
        Side a = pair.open(pair.builderA(), 64);
        Jfc receives = a.context().createJfc();
        Jetty jetty = a.context().jetty(a.completions()).receiveCompletions(receives).create();
        var completion = new Completion();

        jetty.postReceive(7, a.segment(), 0, 8);
        jetty.close();

        assertThat(a.completions().poll(completion)).isFalse();
        assertThat(receives.poll(completion)).isTrue();
        assertThat(completion.id()).isEqualTo(7);
    }

    @Test
    void onlyRolOverCtpSkipsTaacksAndThenAWriteIsNotKnownToBeStored() throws Exception {
        pair.open(pair.builderB(), 64);
        Side a = pair.open(pair.builderA(), 64);
        JettyBuilder builder = a.context().jetty(a.completions()).skipsTaacks(true);
        assertThatThrownBy(builder::create).isInstanceOf(IllegalArgumentException.class);

        builder.serviceMode(ServiceMode.ROL).transportMode(TransportMode.CTP);
        builder.create().postWrite(1, a.segment(), 0, a.dataOf(B), 0, 8);
        assertThat(a.next().orThrow().isStored()).isFalse();

        builder.skipsTaacks(false).create().postWrite(2, a.segment(), 0, a.dataOf(B), 0, 8);
        assertThat(a.next().orThrow().isStored()).isTrue();
    }

    private static ContextBuilder unusual(ContextBuilder builder) {
        return builder.partition(5)
                .headerFormat(HeaderFormat.IPV4)
                .ipNetwork(InetAddress.ofLiteral("11.0.0.0"))
                .lane(0, 2)
                .priorityLanes(3, 1)
                .laneWeight(2, 9);
    }
}
