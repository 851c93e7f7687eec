package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.Fabric.MS;
import static io.ubswitch.endpoint.engine.Fabric.PEER_TIMEOUT_NS;
import static io.ubswitch.endpoint.engine.Fabric.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.status.Syndrome;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Peers and switches that start late, pause, die and come back. */
class RestartTest {
    private static final int BYTES = 4 << 20;

    private final Fabric fabric = Fabric.ofUdpLinks(1, 2);
    private final Node a = fabric.host(0).start(BYTES);
    private final Node b = fabric.host(1).start(BYTES);

    @Test
    void aLookupWaitsForThePeerAndThenForTheName() {
        fabric.host(1).kill();
        Lookup lookup = a.engine.directory().ask(b.cna, Directory.Name.ofSegment("später"));
        fabric.run(20 * SECOND);
        Node late = fabric.host(1).start(100);
        fabric.run(SECOND);
        assertThat(lookup.isDone()).isFalse();

        late.publish("später", late.region);
        fabric.run(100 * MS);
        assertThat(lookup.toRemote(0).length()).isEqualTo(100);
    }

    @Test
    void aLookupThatFailsSaysHowFarItGot() {
        assertThat(lookUpFor(b.cna, "inbox")).isEqualTo(Syndrome.NAME_NOT_PUBLISHED);
        assertThat(lookUpFor(0x999, "data")).isEqualTo(Syndrome.PEER_UNREACHABLE);
        fabric.killSwitch();
        assertThat(lookUpFor(b.cna, "data")).isEqualTo(Syndrome.LINK_DOWN);
    }

    @ParameterizedTest(name = "down for {0} ms")
    @ValueSource(longs = {0, 200, 10_000})
    void aSwitchRestartLosesNoTransfer(long downMs) {
        Remote data = fabric.dataOf(b, a);
        Remote inbox = fabric.inboxOf(b, a);
        int third = BYTES / 3;
        b.receive(0, third, third);
        a.read(1, 0, data, 0, third);
        a.send(2, third, third, inbox);
        a.write(3, 2 * third, data, 2 * third, BYTES - 2 * third);
        fabric.runUntil(() -> b.engine.tally().framesReceived > 60);
        assertThat(a.done).isEmpty();

        fabric.killSwitch();
        fabric.run(downMs * MS);
        fabric.startSwitch();
        fabric.runUntilDone(a, 3);

        assertThat(a.results()).containsOnly(Syndrome.NONE);
        assertThat(Arrays.mismatch(a.bytes, b.bytes)).isEqualTo(-1);
        assertThat(a.engine.tally().retransmits).isPositive();
        fabric.assertComesToRest();
    }

    @Test
    void aPausedReceiverDelaysATransferAndLosesNothing() {
        Remote data = fabric.dataOf(b, a);
        fabric.host(1).isPaused = true;
        a.write(1, 0, data, 0, BYTES);
        fabric.run(12 * SECOND);
        assertThat(a.done).isEmpty();

        fabric.host(1).isPaused = false;
        fabric.runUntilDone(a, 1);
        assertThat(a.results()).containsExactly(Syndrome.NONE);
        assertThat(Arrays.mismatch(a.bytes, b.bytes)).isEqualTo(-1);
        fabric.assertComesToRest();
    }

    @Test
    void aReaderThatPausesForMinutesStillGetsItsData() {
        a.read(1, 0, fabric.dataOf(b, a), 0, BYTES);
        fabric.runUntil(() -> a.engine.tally().framesReceived > 60);
        fabric.host(0).isPaused = true;
        fabric.run(120 * SECOND);
        assertThat(b.engine.isIdle()).as("the target has stopped trying").isTrue();

        fabric.host(0).isPaused = false;
        fabric.runUntilDone(a, 1);
        assertThat(a.results()).containsExactly(Syndrome.NONE);
        assertThat(Arrays.mismatch(a.bytes, b.bytes)).isEqualTo(-1);
        fabric.assertComesToRest();
    }

    @Test
    void aDeadPeerFailsAllItsWorkAtThePeerTimeout() {
        Remote data = fabric.dataOf(b, a);
        fabric.host(1).kill();
        a.write(1, 0, data, 0, BYTES);
        a.read(2, 0, data, 0, 1);
        assertFailsAtTimeout(2, Syndrome.RETRIES_EXCEEDED);

        a.write(3, 0, data, 0, 1);
        assertFailsAtTimeout(1, Syndrome.PEER_UNREACHABLE);
        a.assertAtRest();
    }

    @Test
    void aDeadSwitchIsReportedAsALinkThatIsDown() {
        Remote data = fabric.dataOf(b, a);
        fabric.killSwitch();
        a.write(1, 0, data, 0, 1);
        assertFailsAtTimeout(1, Syndrome.LINK_DOWN);

        fabric.startSwitch();
        a.write(2, 0, data, 0, BYTES);
        fabric.runUntilDone(a, 1);
        assertThat(a.results()).containsExactly(Syndrome.NONE);
        fabric.assertComesToRest();
    }

    @Test
    void aPeerThatDiesOwingAResponseIsNoticed() {
        a.read(1, 0, fabric.dataOf(b, a), 0, BYTES);
        fabric.runUntil(() -> a.engine.tally().framesReceived > 60);
        fabric.host(1).kill();
        fabric.runUntilDone(a, 1);
        assertThat(a.results()).containsExactly(Syndrome.RESPONSE_TIMEOUT);
    }

    @Test
    void aSenderThatDiesInMidMessageFreesTheReceiveBuffer() {
        b.receive(7, 0, BYTES);
        a.send(1, 0, BYTES, fabric.inboxOf(b, a));
        fabric.runUntil(() -> b.engine.tally().framesReceived > 60);
        fabric.host(0).kill();
        fabric.runUntilDone(b, 1);
        assertThat(b.results()).containsExactly(Syndrome.MESSAGE_ABANDONED);
        assertThat(b.done.getFirst().peerCna()).isEqualTo(a.cna);
    }

    @Test
    void workForAFormerLifeTouchesNothingInTheNewOne() {
        Remote stale = fabric.dataOf(b, a);
        a.write(1, 0, stale, 0, BYTES);
        fabric.runUntil(() -> b.engine.tally().framesReceived > 60);
        Node reborn = fabric.host(1).start(BYTES);
        byte[] before = reborn.bytes.clone();
        fabric.runUntilDone(a, 1);
        a.write(2, 0, stale, 0, BYTES);
        fabric.runUntilDone(a, 2);
        assertThat(a.results()).containsExactly(Syndrome.PEER_RESTARTED, Syndrome.PEER_RESTARTED);
        assertThat(Arrays.mismatch(reborn.bytes, before)).isEqualTo(-1);

        a.write(3, 0, fabric.dataOf(reborn, a), 0, BYTES);
        fabric.runUntilDone(a, 3);
        assertThat(Arrays.mismatch(reborn.bytes, a.bytes)).isEqualTo(-1);
        fabric.assertComesToRest();
    }

    @Test
    void aPeerThatClosesFailsWaitingWorkAtOnce() {
        a.send(1, 0, 10, fabric.inboxOf(b, a));
        fabric.run(50 * MS);
        b.engine.close();
        fabric.run(MS);
        assertThat(a.results()).containsExactly(Syndrome.CHANNEL_RESET);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("io.ubswitch.endpoint.engine.FaultyFabricTest#seeds")
    void peersMeetAgainAfterEveryRestartOnBadWires(long seed) {
        var bad = Fabric.ofRawLinks(seed, 2, 1024);
        bad.setFaults(0.15);
        Node[] nodes = {bad.host(0).start(8000), bad.host(1).start(8000)};
        for (int round = 0; round < 30; round++) {
            int victim = bad.random.nextInt(2);
            nodes[victim] = bad.host(victim).start(8000);
            Node left = nodes[0];
            Node right = nodes[1];
            Lookup crossing =
                    right.engine.directory().ask(left.cna, Directory.Name.ofSegment("data"));
            left.write(0, 0, bad.dataOf(right, left), 0, 4000);
            bad.runUntil(crossing::isDone);
            right.engine.directory().end(crossing);
            right.write(0, 4000, crossing.toRemote(Node.TOKEN), 4000, 4000);
            for (Node node : nodes) {
                bad.runUntilDone(node, 1);
                assertThat(node.results()).containsExactly(Syndrome.NONE);
                node.done.clear();
            }
            assertThat(Arrays.mismatch(left.bytes, right.bytes)).isEqualTo(-1);
        }
        bad.assertComesToRest();
    }

    private Syndrome lookUpFor(int cna, String segment) {
        Lookup lookup = a.engine.directory().ask(cna, Directory.Name.ofSegment(segment));
        fabric.run(5 * SECOND);
        return a.engine.directory().end(lookup);
    }

    private void assertFailsAtTimeout(int count, Syndrome cause) {
        fabric.run(PEER_TIMEOUT_NS - MS);
        assertThat(a.done).isEmpty();
        fabric.run(2 * MS);
        assertThat(a.done)
                .hasSize(count)
                .allMatch(done -> done.syndrome() == cause && done.peerCna() == b.cna);
        a.done.clear();
    }
}
