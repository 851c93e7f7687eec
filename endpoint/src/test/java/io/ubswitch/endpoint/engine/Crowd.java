package io.ubswitch.endpoint.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.RawLink;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** One endpoint with many Jetties, and many peers, on a network that only delivers. */
final class Crowd implements DatagramSink {
    private static final long HOP_NS = 10_000;

    final Node centre;
    final List<WorkQueues> jetties;

    /** A node's place is its CNA less one. The centre comes last. */
    private final List<Node> nodes = new ArrayList<>();

    private final List<List<MemorySegment>> arrivals = new ArrayList<>();
    private final Random random = new Random(1);
    private long nowNs;
    private int framesUnderWay;

    Crowd(int peerCount, int jettyCount, ServiceMode mode) {
        while (nodes.size() <= peerCount) {
            addNode();
        }
        centre = nodes.getLast();
        var settings =
                centre.jettySettings(new Service(mode, centre.engine.settings().usualProfile()));
        jetties =
                Stream.generate(() -> centre.engine.createJetty(settings))
                        .limit(jettyCount)
                        .toList();
    }

    List<Node> peers() {
        return nodes.subList(0, nodes.size() - 1);
    }

    /** All Jetties at once write a byte, each to the peer that its index gives. */
    void write(IntUnaryOperator peerOfJetty) {
        centre.bytes[0]++;
        for (int index = 0; index < jetties.size(); index++) {
            Node peer = nodes.get(peerOfJetty.applyAsInt(index) % peers().size());
            var data =
                    new Remote(
                            peer.cna,
                            peer.engine.incarnation(),
                            peer.region.tokenId(),
                            peer.region.address(),
                            1,
                            Node.TOKEN);
            centre.engine.post(
                    jetties.get(index)
                            .newRequest(TaOpcode.WRITE, index, centre.region, 0, 1)
                            .to(data, 0));
        }
        settle();
        assertThat(centre.results()).hasSize(jetties.size()).containsOnly(Syndrome.NONE);
        centre.done.clear();
        centre.assertAtRest();
    }

    /** Runs until the centre has nothing more to do, and nothing is under way. */
    void settle() {
        long endNs = nowNs + Fabric.SECOND;
        centre.poll(nowNs);
        while (framesUnderWay > 0 || !centre.engine.isIdle()) {
            nowNs += HOP_NS;
            assertThat(nowNs).as("the time").isLessThan(endNs);
            nodes.forEach(this::step);
        }
    }

    long bytes() {
        return Footprint.of(centre.engine);
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        byte[] frame = buffer.asSlice(offset, length).toArray(JAVA_BYTE);
        arrivals.get(Nth24.dcna(buffer, offset + Lph.LENGTH) - 1).add(MemorySegment.ofArray(frame));
        framesUnderWay++;
    }

    @Override
    public void flush() {}

    private void addNode() {
        int cna = nodes.size() + 1;
        var settings =
                new EngineSettings(
                        cna,
                        TransportSettings.defaults(8192, Fabric.PEER_TIMEOUT_NS),
                        Fabric.RECEIVER_TIMEOUT_NS);
        var engine =
                new Engine(
                        settings,
                        List.of(listener -> new RawLink(this, listener, new LazyMemory())),
                        random);
        nodes.add(new Node(cna, engine, 1));
        arrivals.add(new ArrayList<>());
    }

    private void step(Node node) {
        List<MemorySegment> frames = arrivals.get(node.cna - 1);
        if (frames.isEmpty() && node.engine.nextDeadlineNs() > nowNs) {
            return;
        }
        Link link = node.engine.link(0);
        node.engine.advanceTo(nowNs);
        frames.forEach(frame -> link.onDatagram(frame, 0, (int) frame.byteSize()));
        framesUnderWay -= frames.size();
        frames.clear();
        node.poll(nowNs);
    }
}
