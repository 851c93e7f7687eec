package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.B;
import static io.ubswitch.endpoint.TargetProcess.BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.Pair.Side;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A peer in another process, which starts late, is stopped, is killed and comes back. */
class ProcessTest {
    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void endProcesses() throws InterruptedException {
        for (Process process : started) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void transfersOutliveAPauseAndResumeAfterARestart() throws Exception {
        try (var pair = new Pair()) {
            Side a = pair.open(pair.builderA(), 2 * BYTES);
            Process first = start(pair);
            RemoteSegment data = a.dataOf(B);

            signal(first, "STOP");
            postRoundTrip(a, data, 1);
            assertThat(a.completions().await(new Completion(), Duration.ofMillis(500))).isFalse();
            signal(first, "CONT");
            assertRoundTrip(a);

            first.destroyForcibly().waitFor();
            Process second = start(pair);
            RemoteSegment fresh = a.dataOf(B);
            a.jetty().postWrite(0, a.segment(), 0, data, 0, 1);
            assertThat(a.next().syndrome()).isEqualTo(Syndrome.PEER_RESTARTED);
            postRoundTrip(a, fresh, 2);
            assertRoundTrip(a);

            second.getOutputStream().close();
            assertThat(second.waitFor()).isZero();
        }
    }

    @Test
    void aKilledPeerFailsItsWorkByName() throws Exception {
        try (var pair = new Pair()) {
            Side a = pair.open(pair.builderA().peerTimeout(Duration.ofSeconds(1)), 8);
            Process target = start(pair);
            RemoteSegment data = a.dataOf(B);
            target.destroyForcibly().waitFor();
            a.jetty().postWrite(0, a.segment(), 0, data, 0, 8);
            assertThat(a.next().toString()).contains("peer 0x000202", "ACK_TIMEOUT", "LINK_DOWN");
        }
    }

    private Process start(Pair pair) throws IOException {
        started.add(TargetProcess.start(pair));
        return started.getLast();
    }

    private static void signal(Process process, String name) throws Exception {
        var kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid());
        assertThat(kill.start().waitFor()).isZero();
    }

    private static void postRoundTrip(Side side, RemoteSegment data, long seed) {
        side.fill(seed);
        side.jetty().postWrite(1, side.segment(), 0, data, 0, BYTES, Jetty.NO_COMPLETION);
        side.jetty().postRead(2, side.segment(), BYTES, data, 0, BYTES);
    }

    private static void assertRoundTrip(Side side) throws Exception {
        assertThat(side.next().orThrow().id()).isEqualTo(2);
        assertThat(side.memory().asSlice(0, BYTES).mismatch(side.memory().asSlice(BYTES)))
                .isEqualTo(-1);
    }
}
