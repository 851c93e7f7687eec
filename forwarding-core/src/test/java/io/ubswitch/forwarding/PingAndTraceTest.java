package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.PER_FLOW;
import static io.ubswitch.forwarding.Frames.PER_FLOW_SHORTEST;
import static io.ubswitch.forwarding.Frames.frame;
import static io.ubswitch.management.SwitchNode.SELF;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.policy.LaneMaps;
import io.ubswitch.forwarding.policy.Partitions;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.management.Flow;
import io.ubswitch.management.Hop;
import io.ubswitch.management.Reply;
import io.ubswitch.management.SwitchAgent;
import io.ubswitch.wire.link.Plength;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three switches in a row, each with its agent; three links join each to the next. */
class PingAndTraceTest {
    private static final int FAR = 0x090000;

    private final Fabric fabric = new Fabric(1);
    private final Bench first = new Bench(fabric);
    private final Bench middle = new Bench(fabric);
    private final Bench last = new Bench(fabric);
    private final Host source = first.rawHost();
    private final Host[] toMiddle =
            Stream.generate(() -> first.trunkTo(middle)).limit(3).toArray(Host[]::new);
    private final Host[] toLast =
            Stream.generate(() -> middle.trunkTo(last)).limit(3).toArray(Host[]::new);
    private final Host[] sinks = {last.rawHost(), last.rawHost()};

    private void start() {
        middle.shardCount = 2;
        fabric.start();
        fabric.switches.forEach(Bench::startAgent);
        first.route(Prefix.DEFAULT, toMiddle);
        middle.route(Prefix.DEFAULT, toLast);
        last.route(Prefix.DEFAULT, sinks);
        middle.route(Prefix.cna(Bench.OWN_CNA, 24), toMiddle[0].otherEnd);
        last.route(Prefix.cna(Bench.OWN_CNA, 24), toLast[0].otherEnd);
    }

    @AfterEach
    void theCountersBalance() {
        fabric.run(20 * MS);
        fabric.switches.forEach(Bench::assertAtRest);
    }

    @Test
    void switchesAnswerPingsOfAnySizeOnAnyLaneThroughUntrustedPorts() {
        fabric.switches.forEach(bench -> bench.hosts.forEach(host -> host.isTrusted = false));
        start();
        List<Long> ids = new ArrayList<>();
        for (int size : new int[] {0, 1, 8192}) {
            for (Bench target : fabric.switches) {
                ids.add(
                        first.agent
                                .ping(
                                        Bench.OWN_CNA + target.index,
                                        size % 15,
                                        0,
                                        size,
                                        fabric.nowNs)
                                .id());
                fabric.run(MS);
            }
        }

        assertThat(first.replies).extracting(Reply::id).isEqualTo(ids);
        assertThat(first.replies.subList(0, 3))
                .extracting(Reply::roundTripNs)
                .isSorted()
                .startsWith(0L);
        assertThat(first.replies.get(2).roundTripNs()).isBetween(40_000L, 41_000L);

        first.route(Prefix.DEFAULT);
        assertThat(first.agent.ping(FAR, 0, 0, 0, fabric.nowNs).dropped()).isEqualTo("no_route");
    }

    @ParameterizedTest
    @ValueSource(ints = {PER_FLOW, PER_FLOW_SHORTEST})
    void theTracedPathIsTheOneThatTheFlowsFramesTake(int rt) {
        start();
        if (rt == PER_FLOW) {
            // A detour here changes the RT, and so the candidates at the next switch.
            first.route(Prefix.DEFAULT, Map.of(toMiddle[0], 1, toMiddle[1], 1, toMiddle[2], 2));
            middle.route(Prefix.DEFAULT, Map.of(toLast[0], 1, toLast[1], 1, toLast[2], 2));
        }
        Set<List<String>> paths = new HashSet<>();
        for (int entropy = 0; entropy < 64; entropy++) {
            Frames frames = frame().rt(rt).entropy(entropy);
            var from = new Flow.Socket(0, 0, entropy);
            var ipv4 = new Flow.Socket(0x0A00_0001L << 32, 0, 4792);
            var ipv6 = new Flow.Socket(0xFD00L << 48, 1, 4792);
            paths.add(assertSamePath(frames.to(FAR), new Flow.Cna(0, rt, 0x101, FAR, entropy, 0)));
            paths.add(
                    assertSamePath(
                            frames.to("10.0.0.1"), new Flow.Ip(0, rt, false, from, ipv4, 1, 0)));
            paths.add(
                    assertSamePath(
                            frames.to("fd00::1"), new Flow.Ip(0, rt, true, from, ipv6, 1, 0)));
        }

        assertThat(paths).hasSize(rt == PER_FLOW ? 16 : 18);
    }

    @Test
    void aTraceShowsPortsAndLanesAndEndsAtTheSwitchThatItIsFor() {
        source.lanes = new LaneMaps(Map.of(4, 5), Map.of(), Map.of());
        toLast[1].lanes = new LaneMaps(Map.of(), Map.of(), Map.of(5, 6));
        start();
        first.route(Prefix.DEFAULT, toMiddle[2]);
        middle.route(Prefix.DEFAULT, toLast[1]);

        assertThat(trace(new Flow.Cna(0, 2, 0x101, 0x102, 0, 4)))
                .containsExactly(
                        new Hop(1, "sw0", 0x100, "p0", "p3", 5, ""),
                        new Hop(2, "sw1", 0x101, "p2", "p4", 6, ""),
                        new Hop(3, "sw2", 0x102, "p1", "", 6, Hop.ARRIVED));

        first.agent =
                new SwitchAgent(
                        new ManagedSwitch(first.core, _ -> true),
                        fabric.random,
                        first.replies::add);
        assertThat(trace(new Flow.Cna(0, 2, 0x101, 0x102, 0, 4)))
                .extracting(Hop::end)
                .containsExactly(Hop.LEFT_FABRIC);
    }

    @Test
    void aTraceNamesADropOrALoopAndCountsNoDropItself() {
        Stream.of(sinks).forEach(sink -> sink.partitions = Partitions.holding(List.of(7)));
        start();
        var anywhere = new Flow.Socket(0, 0, 0);
        var flow = new Flow.Cna(0, 2, 0x101, FAR, 0, 0);
        assertThat(trace(new Flow.Ip(0, 2, false, anywhere, anywhere, 1, 0)))
                .extracting(Hop::end)
                .containsExactly("", "", "npi_denied");

        last.route(Prefix.DEFAULT);
        assertThat(trace(flow)).extracting(Hop::end).containsExactly("", "", "no_route");

        last.route(Prefix.DEFAULT, toLast[0].otherEnd);
        List<Hop> circle = trace(flow);
        assertThat(circle).extracting(Hop::name).containsExactly("sw0", "sw1", "sw2", "sw1");
        assertThat(circle).extracting(Hop::end).containsExactly("", "", "", Hop.LOOP);
        assertThat(fabric.switches).allMatch(bench -> bench.drops().isEmpty());
    }

    @Test
    void garbledQueriesHarmNothing() {
        start();
        var anywhere = new Flow.Socket(0, 0, 0);
        first.route(Prefix.DEFAULT, source);
        first.agent.trace(new Flow.Ip(0, 2, true, anywhere, anywhere, 1, 0), SELF, fabric.nowNs);
        fabric.run(MS);
        byte[] query = source.received.removeFirst();
        first.route(Prefix.DEFAULT, toMiddle);

        for (int round = 0; round < 1000; round++) {
            byte[] garbled =
                    MemorySegment.ofArray(query)
                            .asSlice(0, fabric.random.nextInt(50, query.length + 1))
                            .toArray(JAVA_BYTE);
            ByteBuffer.wrap(garbled)
                    .putShort(2, (short) Plength.encode(garbled.length - 4))
                    .putInt(42, round);
            for (int at = 50; at < garbled.length; at += 1 + fabric.random.nextInt(4)) {
                garbled[at] = (byte) fabric.random.nextInt();
            }
            source.send(garbled);
            fabric.run(5 * MS);
        }

        assertThat(source.received).hasSizeGreaterThan(500);
        assertThat(trace(new Flow.Cna(0, 2, 0x101, 0x102, 0, 0)).getLast().end())
                .isEqualTo(Hop.ARRIVED);
    }

    /** Returns the path, as the ports that sent the frame. */
    private List<String> assertSamePath(byte[] frame, Flow flow) {
        List<SwitchPort> ports =
                fabric.switches.stream().flatMap(bench -> bench.core.ports().stream()).toList();
        long[] before = ports.stream().mapToLong(PingAndTraceTest::sent).toArray();
        source.send(frame);
        fabric.run(MS);
        List<String> taken = new ArrayList<>();
        for (int i = 0; i < before.length; i++) {
            if (sent(ports.get(i)) > before[i]) {
                taken.add(ports.get(i).name());
            }
        }

        assertThat(trace(flow)).extracting(Hop::out).hasSize(3).isEqualTo(taken);
        return taken;
    }

    private static long sent(SwitchPort port) {
        return port.counters().get(PortCounter.TX_FRAMES);
    }

    private List<Hop> trace(Flow flow) {
        first.replies.clear();
        first.agent.trace(flow, source.index, fabric.nowNs);
        fabric.run(5 * MS);
        return first.replies.stream().map(Reply::hop).toList();
    }
}
