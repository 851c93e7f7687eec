package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.Fabric.MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.TransportSettings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A port of 1 Gb/s on raw links that lose 1% of the packets in each direction. */
class LossyGoodputTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void selectiveRepeatKeepsItsGoodputAndBeatsGoBackN(boolean hasControl) {
        double lossless = goodput(Retransmission.SELECTIVE_MARK_PSN, 0, hasControl);
        double selective = goodput(Retransmission.SELECTIVE_MARK_PSN, 0.01, hasControl);

        assertThat(lossless).isGreaterThan(0.97e9);
        assertThat(selective).isGreaterThan(0.85 * lossless);
        assertThat(goodput(Retransmission.GO_BACK_N, 0.01, hasControl))
                .isBetween(0.1 * lossless, selective);
    }

    @ParameterizedTest
    @EnumSource
    @EnabledIfSystemProperty(named = "tables", matches = "true", disabledReason = "prints a table")
    @SuppressWarnings("SystemOut")
    void printResults(Retransmission mode) {
        System.out.printf(
                "| %s | %.0f%% | %.0f%% |%n",
                mode,
                100 * goodput(mode, 0.01, false) / goodput(mode, 0, false),
                100 * goodput(mode, 0.01, true) / goodput(mode, 0, true));
    }

    /** Without control, only a smaller window keeps the sender from overrunning the queue. */
    static double goodput(Retransmission mode, double loss, boolean hasControl) {
        var usual = TransportSettings.defaults(8192, Fabric.PEER_TIMEOUT_NS);
        var fabric =
                new Fabric(
                        1,
                        null,
                        hasControl
                                ? usual.with(CongestionControl::ldcp, List.of(), Map.of())
                                : new TransportSettings(
                                        8192, 200, usual.ackDelayNs(), usual.timeouts()));
        SimulatedSwitch only = fabric.addSwitch();
        Fabric.Host sender = fabric.addHost(50_000, only);
        Fabric.Host receiver = fabric.addHost(50_000, only);
        receiver.bitsPerSecond = 1_000_000_000;
        fabric.startSwitch();
        Remote data =
                fabric.dataOf(receiver.start(Load.WRITE_BYTES), sender.start(Load.WRITE_BYTES));
        sender.up.setFaults(loss, 0, 0);
        receiver.up.setFaults(loss, 0, 0);
        List<Load> loads =
                List.of(new Load(sender, Load.profile(sender, TransportMode.RTP, 0, mode), data));
        fabric.run(50 * MS);
        return Load.measure(fabric, 300 * MS, loads)[0];
    }
}
