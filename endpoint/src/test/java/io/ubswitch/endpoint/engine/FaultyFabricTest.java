package io.ubswitch.endpoint.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.status.Behaviour;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random work among three endpoints while every wire loses, repeats and reorders 5%. */
class FaultyFabricTest {
    private static final int REQUESTS = 60;
    private static final int BYTES = 8 << 20;
    private static final int[] EDGE_SIZES = {0, 1, 3, 1024, 8191, 8192, 8193, 65_536, 65_537};

    private record Copy(Node from, int fromOffset, Node to, int toOffset, int length) {}

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("ubswitch.seeds", 8));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theLinkHidesFaultsFromTheTransport(long seed) {
        List<Node> nodes = runWorkload(Fabric.ofUdpLinks(seed, 3));
        for (Node node : nodes) {
            assertThat(node.engine.link(0).counters().get(LinkCounter.RETRANSMITS)).isPositive();
            assertThat(node.engine.tally().of(Behaviour.DROP)).isZero();
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theTransportRepairsWhatRawLinksLose(long seed) {
        int mtu = new int[] {1024, 4096, 8192}[(int) (seed % 3)];
        List<Node> nodes = runWorkload(Fabric.ofRawLinks(seed, 3, mtu));
        assertThat(nodes).allMatch(node -> node.engine.tally().retransmits > 0);
    }

    /** Each node works on the next, and posts its receives late so that Sends meet RNR. */
    private static List<Node> runWorkload(Fabric fabric) {
        fabric.setFaults(0.05);
        List<Node> nodes = fabric.hosts.stream().map(host -> host.start(BYTES)).toList();
        Map<Node, byte[]> expected = new HashMap<>();
        Map<Node, Integer> used = new HashMap<>();
        nodes.forEach(node -> expected.put(node, node.bytes.clone()));
        List<Copy> messages = new ArrayList<>();
        for (int index = 0; index < nodes.size(); index++) {
            Node self = nodes.get(index);
            Node peer = nodes.get((index + 1) % nodes.size());
            Remote data = fabric.dataOf(peer, self);
            Remote inbox = fabric.inboxOf(peer, self);
            for (int id = 0; id < REQUESTS; id++) {
                int length = randomSize(fabric.random);
                int here = used.merge(self, length, Integer::sum) - length;
                int there = used.merge(peer, length, Integer::sum) - length;
                var copy = new Copy(self, here, peer, there, length);
                switch (fabric.random.nextInt(3)) {
                    case 0 -> self.write(id, here, data, there, length);
                    case 1 -> {
                        self.read(id, here, data, there, length);
                        copy = new Copy(peer, there, self, here, length);
                    }
                    default -> {
                        self.send(id, here, length, inbox);
                        messages.add(copy);
                    }
                }
                System.arraycopy(
                        copy.from.bytes,
                        copy.fromOffset,
                        expected.get(copy.to),
                        copy.toOffset,
                        length);
            }
        }
        for (Copy message : messages) {
            fabric.run(fabric.random.nextLong(2 * Fabric.MS));
            message.to.receive(-1, message.toOffset, message.length);
        }

        for (Node node : nodes) {
            long receives = messages.stream().filter(message -> message.to == node).count();
            fabric.runUntilDone(node, REQUESTS + (int) receives);
        }
        fabric.assertComesToRest();
        for (Node node : nodes) {
            assertThat(node.results()).containsOnly(Syndrome.NONE);
            assertThat(node.ids().stream().filter(id -> id >= 0))
                    .containsExactlyElementsOf(LongStream.range(0, REQUESTS).boxed().toList());
            assertThat(Arrays.mismatch(node.bytes, expected.get(node))).isEqualTo(-1);
            assertThat(node.jetty.freeReceiveSlots()).isEqualTo(Node.DEPTH);
        }
        assertThat(nodes).anyMatch(node -> node.engine.tally().sliceRetries > 0);
        return nodes;
    }

    private static int randomSize(Random random) {
        return random.nextBoolean()
                ? EDGE_SIZES[random.nextInt(EDGE_SIZES.length)]
                : random.nextInt(1 << random.nextInt(4, 19));
    }
}
