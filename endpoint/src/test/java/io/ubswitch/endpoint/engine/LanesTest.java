package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.Fabric.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Nth24;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An endpoint's own lanes, on a link whose small window of datagrams is the bottleneck. */
class LanesTest {
    private static final LinkSettings NARROW =
            new LinkSettings(
                    4,
                    4095 * 160,
                    1 << 3,
                    65_507,
                    4 << 20,
                    1 << 18,
                    MS,
                    100 * MS,
                    3000 * MS,
                    LinkOptions.PLAIN);

    private final Fabric fabric =
            new Fabric(1, NARROW, TransportSettings.defaults(8192, Fabric.PEER_TIMEOUT_NS));
    private final SimulatedSwitch only = fabric.addSwitch();
    private final Fabric.Host sender = fabric.addHost(250_000, only);
    private final Fabric.Host receiver = fabric.addHost(5000, only);
    private final Fabric.Host other = fabric.addHost(5000, only);

    /** The link has four lanes, so a higher one falls back to lane 0. */
    @ParameterizedTest
    @CsvSource({"RTP, 12, 3", "CTP, 14, 1", "RTP, 1, 0"})
    void aServiceLevelTakesItsLane(TransportMode transport, int sl, int lane) {
        NetworkSettings usual = sender.network;
        sender.network =
                new NetworkSettings(
                        usual.cna(),
                        usual.portCnas(),
                        usual.upi(),
                        usual.npis(),
                        usual.ipPlan(),
                        usual.laneBySl().reversed());
        Remote data = start(List.of(), Map.of());
        fabric.run(10 * MS);
        Set<List<Integer>> seen = new HashSet<>();
        receiver.cables.getFirst().watcher =
                frame -> seen.add(List.of(Nth24.sl(frame, Lph.LENGTH), Lph.vl(frame, 0)));

        Load.measure(fabric, 5 * MS, List.of(Load.of(sender, transport, sl, data)));

        assertThat(seen).containsExactly(List.of(sl, lane));
    }

    @Test
    void weightsShareTheLink() {
        double[] rates = saturate(start(List.of(), Map.of(2, 2, 3, 4)));

        assertThat(rates[1] / rates[0]).isCloseTo(2, withinPercentage(5));
        assertThat(rates[2] / rates[0]).isCloseTo(4, withinPercentage(5));
    }

    @Test
    void aPriorityLaneGoesFirst() {
        double[] rates = saturate(start(List.of(2, 1), Map.of(3, 100)));

        assertThat(rates[1]).isGreaterThan(1e9);
        assertThat(rates[0] + rates[2]).isLessThan(0.01 * rates[1]);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLaneWithoutCreditStopsNoOther(boolean hasPriority) {
        Remote data = start(hasPriority ? List.of(1) : List.of(), Map.of(1, 4));
        Remote stuck = fabric.dataOf(other.node, sender.node);
        Load free = Load.of(sender, TransportMode.RTP, 2, data);
        fabric.run(5 * MS);
        double alone = Load.measure(fabric, 20 * MS, List.of(free))[0];

        other.isPaused = true;
        Load blocked = Load.of(sender, TransportMode.CTP, 1, stuck);
        fabric.run(10 * MS);
        double[] rates = Load.measure(fabric, 20 * MS, List.of(free, blocked));

        assertThat(
                        sender.node.engine.link(0) instanceof ReliableLink link
                                ? link.availableCells(1)
                                : -1)
                .isBetween(0, 8192 / 160 + 1);
        assertThat(rates[0]).isGreaterThan(1e9).isCloseTo(alone, withinPercentage(5));
        assertThat(rates[1]).isZero();
    }

    private Remote start(List<Integer> priority, Map<Integer, Integer> weights) {
        sender.transport = sender.transport.with(CongestionControl::none, priority, weights);
        fabric.startSwitch();
        fabric.hosts.forEach(host -> host.start(Load.WRITE_BYTES));
        return fabric.dataOf(receiver.node, sender.node);
    }

    private double[] saturate(Remote data) {
        List<Load> loads =
                IntStream.of(1, 2, 3)
                        .mapToObj(sl -> Load.of(sender, TransportMode.RTP, sl, data))
                        .toList();
        fabric.run(10 * MS);
        return Load.measure(fabric, 50 * MS, loads);
    }
}
