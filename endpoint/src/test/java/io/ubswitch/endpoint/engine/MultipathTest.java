package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.Fabric.MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transport.Rtph;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Several paths between switches, and several ports on a host. */
class MultipathTest {
    private static final int BYTES = 1 << 20;
    private static final int ADDS = 400;

    private final FrameParser parser = new FrameParser();
    private final List<Cable> trunks = new ArrayList<>();
    private Fabric fabric;
    private SimulatedSwitch far;
    private Fabric.Host initiator;
    private Fabric.Host target;
    private Remote data;

    @Test
    void aGroupSpreadsOverPathsAndPorts() {
        build(1, false, 2, 1, 10_000, 10_000);
        WorkQueues jetty = jetty(TransportMode.RTP, 0, Routing.PER_FLOW_SHORTEST, 16);
        List<Integer> sources = new ArrayList<>();
        watchData(target.cables.getFirst(), frame -> sources.add(source(frame)));

        writeAll(jetty);

        assertThat(trunks).allMatch(trunk -> trunk.count(PortCounter.TX_BYTES) > BYTES / 8);
        for (int portCna : initiator.network.portCnas()) {
            assertThat(Collections.frequency(sources, portCna))
                    .isEqualTo(sources.size() / 2)
                    .isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aHostAvoidsAPortWhosePeerDrains(int port) {
        build(1, false, 2, 1, 10_000);
        Cable drained = initiator.cables.get(port);
        drained.port.link().setDraining(true);
        fabric.run(150 * MS);
        long frames = drained.count(PortCounter.RX_FRAMES);

        writeAll(jetty(TransportMode.RTP, 0, Routing.PER_FLOW_SHORTEST, 16));

        assertThat(drained.count(PortCounter.RX_FRAMES)).isEqualTo(frames);
        assertThat(drained.port.link().awaitsPeerDrain()).isFalse();
    }

    @Test
    void sprayedPacketsOvertakeEachOtherAndNoneIsSentAgain() {
        build(1, false, 1, 1, 10_000, 400_000, 1_500_000);
        List<Integer> psns = new ArrayList<>();
        watchData(
                target.cables.getFirst(),
                frame -> psns.add(Rtph.psn(frame, parser.offset(Header.RTPH))));

        writeAll(jetty(TransportMode.RTP, 0, Routing.PER_PACKET_SHORTEST, 1));

        assertThat(psns).doesNotHaveDuplicates().isNotEqualTo(psns.stream().sorted().toList());
        assertThat(trunks).allMatch(trunk -> trunk.count(PortCounter.TX_BYTES) > BYTES / 4);
        assertThat(initiator.node.engine.tally().retransmits).isZero();
        assertThat(target.node.engine.tally().retransmits).isZero();
    }

    /** The links are raw, so nothing but the channel's timer can notice. */
    @ParameterizedTest
    @ValueSource(strings = {"trunk", "initiator", "target"})
    void aChannelLeavesAPathThatDiesSilently(String place) {
        int moves = 0;
        for (int seed = 0; seed < 12; seed++) {
            build(
                    seed / 2,
                    true,
                    place.equals("initiator") ? 2 : 1,
                    place.equals("target") ? 2 : 1,
                    10_000,
                    10_000);
            List<Cable> pair =
                    switch (place) {
                        case "trunk" -> trunks;
                        case "initiator" -> initiator.cables;
                        default -> target.cables;
                    };
            addWhileCutting(pair.get(seed % 2));
            moves +=
                    initiator.node.engine.tally().retransmits
                                            + target.node.engine.tally().retransmits
                                    > 0
                            ? 1
                            : 0;
        }
        assertThat(moves).as("cuts that hit the channel").isGreaterThanOrEqualTo(6);
    }

    @ParameterizedTest
    @CsvSource({
        "0x0202, 0, true",
        "0x0202, 1, true",
        "0x1202, 0, true",
        "0x1202, 1, false",
        "0x2202, 0, false",
        "0x2202, 1, true"
    })
    void aPortCnaCountsOnlyOnItsOwnPort(int cna, int port, boolean isAccepted) {
        build(1, false, 1, 2, 10_000);
        far.route(cna, target.cables.get(port));
        Work write =
                request(
                        jetty(TransportMode.BYPASS, 0, Routing.PER_FLOW_SHORTEST, 1),
                        TaOpcode.WRITE,
                        0,
                        0,
                        64);
        write.peerCna = cna;

        initiator.node.engine.post(write);
        fabric.run(MS);

        assertThat(Arrays.equals(initiator.node.bytes, 0, 64, target.node.bytes, 0, 64))
                .isEqualTo(isAccepted);
        assertThat(target.node.engine.tally().of(Syndrome.WRONG_DESTINATION))
                .isEqualTo(isAccepted ? 0 : 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"RTP", "CTP", "BYPASS"})
    void repliesReturnToTheRequestingPort(TransportMode transport) {
        build(1, false, 2, 1, 10_000);
        fabric.run(10 * MS);
        List<Integer> askedFrom = new ArrayList<>();
        List<Integer> answeredAt = new ArrayList<>();
        watch(
                target.cables.getFirst(),
                frame -> {
                    if ((parser.has(Header.BTAH) || parser.has(Header.BTAH_COMPACT))
                            && !parser.has(Header.UTPH)) {
                        askedFrom.add(source(frame));
                    }
                });
        for (int port = 0; port < 2; port++) {
            int portCna = initiator.network.portCnas().get(port);
            watch(
                    initiator.cables.get(port),
                    _ -> {
                        if (parser.has(Header.ATAH) || parser.has(Header.ATAH_COMPACT)) {
                            answeredAt.add(portCna);
                        }
                    });
        }

        for (int sl = 0; sl < 16; sl++) {
            initiator.node.engine.post(
                    request(
                            jetty(transport, sl, Routing.PER_FLOW_SHORTEST, 1),
                            TaOpcode.READ,
                            0,
                            0,
                            64));
            fabric.runUntilDone(initiator.node, sl + 1);
        }

        assertThat(initiator.node.results()).containsOnly(Syndrome.NONE);
        assertThat(answeredAt)
                .hasSize(16)
                .isEqualTo(askedFrom)
                .containsAll(initiator.network.portCnas());
    }

    private void build(
            long seed, boolean isRaw, int initiatorPorts, int targetPorts, long... trunkDelaysNs) {
        fabric =
                new Fabric(
                        seed,
                        isRaw ? null : Fabric.usualLinks(2),
                        TransportSettings.defaults(8192, Fabric.PEER_TIMEOUT_NS));
        SimulatedSwitch near = fabric.addSwitch();
        far = fabric.addSwitch();
        trunks.clear();
        Arrays.stream(trunkDelaysNs)
                .forEach(delayNs -> trunks.add(fabric.join(near, far, delayNs)));
        initiator =
                fabric.addHost(
                        10_000,
                        Collections.nCopies(initiatorPorts, near).toArray(SimulatedSwitch[]::new));
        target =
                fabric.addHost(
                        10_000,
                        Collections.nCopies(targetPorts, far).toArray(SimulatedSwitch[]::new));
        fabric.startSwitch();
        initiator.start(BYTES);
        target.start(BYTES);
        fabric.run(50 * MS);
        data = fabric.dataOf(target.node, initiator.node);
    }

    private void addWhileCutting(Cable cable) {
        Arrays.fill(target.node.bytes, 0, Long.BYTES, (byte) 0);
        fabric.run(10 * MS);
        Set<Long> packets = new HashSet<>();
        for (Cable each : target.cables) {
            watchData(
                    each,
                    frame -> {
                        long at = parser.offset(Header.RTPH);
                        packets.add((long) Rtph.srcTpn(frame, at) << 24 | Rtph.psn(frame, at));
                    });
        }
        for (int add = 0; add < ADDS; add++) {
            Work work =
                    request(
                            initiator.node.jetty,
                            TaOpcode.ATOMIC_FETCH_ADD,
                            Long.BYTES * add,
                            0,
                            Long.BYTES);
            Arrays.fill(work.inline(), (byte) 0);
            work.inline()[0] = 1;
            initiator.node.engine.post(work);
            fabric.run(2000);
            if (add == ADDS / 2) {
                cable.cut();
            }
        }
        fabric.runUntilDone(initiator.node, ADDS);

        assertThat(initiator.node.results()).containsOnly(Syndrome.NONE);
        assertThat(words(target).get(0)).isEqualTo(ADDS);
        long[] fetched = new long[ADDS];
        words(initiator).get(fetched);
        assertThat(fetched).isEqualTo(LongStream.range(0, ADDS).toArray());
        assertThat(packets).as("one channel, and one PSN for each request").hasSize(ADDS);
    }

    private void writeAll(WorkQueues jetty) {
        int count = 64;
        for (int at = 0; at < BYTES; at += BYTES / count) {
            initiator.node.engine.post(request(jetty, TaOpcode.WRITE, at, at, BYTES / count));
        }
        fabric.runUntilDone(initiator.node, count);
        assertThat(initiator.node.results()).containsOnly(Syndrome.NONE);
        assertThat(Arrays.mismatch(target.node.bytes, initiator.node.bytes)).isEqualTo(-1);
        fabric.assertComesToRest();
    }

    private WorkQueues jetty(TransportMode transport, int sl, Routing routing, int channels) {
        var profile =
                new Profile(
                        transport,
                        transport == TransportMode.BYPASS ? HeaderFormat.CNA16 : HeaderFormat.CNA24,
                        sl,
                        0,
                        routing,
                        Profile.Answers.BY_TAACK,
                        Retransmission.SELECTIVE_ON_TIMEOUT,
                        Signal.NONE,
                        channels);
        return initiator.node.engine.createJetty(
                initiator.node.jettySettings(new Service(ServiceMode.ROI, profile)));
    }

    private Work request(WorkQueues jetty, int opcode, int offset, int remoteOffset, int length) {
        return jetty.newRequest(opcode, 0, initiator.node.region, offset, length)
                .to(data, remoteOffset);
    }

    private void watch(Cable cable, Consumer<MemorySegment> watcher) {
        cable.watcher =
                frame -> {
                    assertThat(parser.parse(frame, 0, (int) frame.byteSize()))
                            .isEqualTo(ParseResult.OK);
                    watcher.accept(frame);
                };
    }

    private void watchData(Cable cable, Consumer<MemorySegment> watcher) {
        watch(
                cable,
                frame -> {
                    if (parser.has(Header.RTPH) && parser.has(Header.BTAH)) {
                        watcher.accept(frame);
                    }
                });
    }

    private int source(MemorySegment frame) {
        return parser.has(Header.NTH16)
                ? Nth16.scna(frame, Lph.LENGTH)
                : Nth24.scna(frame, Lph.LENGTH);
    }

    private static LongBuffer words(Fabric.Host host) {
        return ByteBuffer.wrap(host.node.bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }
}
