package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.PER_FLOW;
import static io.ubswitch.forwarding.Frames.PER_FLOW_SHORTEST;
import static io.ubswitch.forwarding.Frames.PER_PACKET;
import static io.ubswitch.forwarding.Frames.PER_PACKET_SHORTEST;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.route.Prefix;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The four RT modes over two cheap ports and a costly one. */
class PathSelectionTest {
    private static final int FAR = 0x000909;

    private final Bench bench = new Bench();
    private final Host source = bench.rawHost();
    private final Host left = bench.udpHost();
    private final Host right = bench.udpHost();
    private final Host detour = bench.udpHost();

    static Stream<Function<Frames, byte[]>> everyFormat() {
        return Stream.of(
                frame -> frame.to(FAR),
                frame -> frame.to16(6, FAR),
                frame -> frame.to("10.0.0.9"),
                frame -> frame.to("fd00::9"));
    }

    @BeforeEach
    void addRoute() {
        bench.start();
        bench.route(Prefix.DEFAULT, Map.of(left, 1, right, 1, detour, 2));
    }

    @Test
    void perPacketShortestTakesTheCheapPortsInTurnWhateverTheLbf() {
        source.send(100, n -> frame().rt(PER_PACKET_SHORTEST).entropy(n * n).serial(n).to(FAR));
        bench.run(MS);

        assertThat(counts()).containsExactly(50, 50, 0);
        assertThat(serials(left).stream().map(serial -> serial % 2).distinct()).hasSize(1);
    }

    @Test
    void perPacketUsesTheCostlyPortTooButOnlyForOneDetour() {
        source.send(99, _ -> frame().rt(PER_PACKET).to(FAR));
        bench.run(MS);

        assertThat(counts()).containsExactly(33, 33, 33);
        assertThat(left.received).allMatch(frame -> Frames.rtOf(frame) == PER_PACKET);
        assertThat(detour.received).allMatch(frame -> Frames.rtOf(frame) == PER_PACKET_SHORTEST);
    }

    @Test
    void destinationsThatAlternateAreEachSpread() {
        source.send(100, n -> frame().rt(PER_PACKET_SHORTEST).serial(n % 2).to(FAR + n % 2));
        bench.run(MS);

        assertThat(left.received).filteredOn(frame -> Frames.serialOf(frame) == 0).hasSize(25);
    }

    @ParameterizedTest
    @MethodSource("everyFormat")
    void perFlowShortestKeepsEachFlowOnOneCheapPort(Function<Frames, byte[]> format) {
        sendFlows(PER_FLOW_SHORTEST, format);

        assertThat(serials(left))
                .hasSizeBetween(96, 160)
                .doesNotContainAnyElementsOf(serials(right));
        assertThat(serials(left).size() + serials(right).size()).isEqualTo(256);
        assertThat(detour.received).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("everyFormat")
    void perFlowSpreadsFlowsOverEveryPort(Function<Frames, byte[]> format) {
        sendFlows(PER_FLOW, format);

        List<Integer> flows = Stream.of(left, right, detour).map(h -> serials(h).size()).toList();
        assertThat(flows).allMatch(count -> count > 55);
        assertThat(flows.stream().mapToInt(Integer::intValue).sum()).isEqualTo(256);
    }

    @Test
    void losingAPortMovesOnlyItsOwnFlows() {
        sendFlows(PER_FLOW, frame -> frame.to(FAR));
        Set<Integer> before = serials(left);
        left.received.clear();
        kill(right);
        sendFlows(PER_FLOW, frame -> frame.to(FAR));

        assertThat(serials(left)).containsAll(before).hasSizeGreaterThan(before.size());
        assertThat(bench.drops()).isEmpty();
    }

    @Test
    void theCheapestLivePortsCountAsShortest() {
        kill(left);
        kill(right);
        source.send(frame().to(FAR));
        bench.run(MS);
        assertThat(detour.received).hasSize(1);

        kill(detour);
        source.send(frame().to(FAR));
        source.send(frame().to(left.cna()));
        bench.run(MS);
        assertThat(source.drops()).isEqualTo(Map.of(DropReason.LINK_DOWN, 2L));
    }

    private void kill(Host host) {
        host.isPaused = true;
        bench.run(4000 * MS);
    }

    /** Three frames each of 256 flows, which differ in LBF or UDP source port alone. */
    private void sendFlows(int rt, Function<Frames, byte[]> format) {
        source.send(3 * 256, n -> format.apply(frame().rt(rt).entropy(n % 256).serial(n % 256)));
        bench.run(5 * MS);
    }

    private List<Integer> counts() {
        return List.of(left.received.size(), right.received.size(), detour.received.size());
    }

    private static Set<Integer> serials(Host host) {
        return host.received.stream().map(Frames::serialOf).collect(Collectors.toSet());
    }
}
