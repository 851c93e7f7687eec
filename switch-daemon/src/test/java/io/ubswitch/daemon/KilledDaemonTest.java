package io.ubswitch.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.config.Destination;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.Daemons.Run;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.status.PortStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a daemon at random moments in a stream of commits. Batch N adds a port with its routes,
 * deletes an older one with its routes, and sets the CNA to N, so the CNA says what all else must
 * be. The property {@code ubswitch.kills} sets how often.
 */
@Tag("long")
@Timeout(value = 1, unit = TimeUnit.HOURS)
class KilledDaemonTest {
    private static final int KILLS = Integer.getInteger("ubswitch.kills", 200);
    private static final int PORTS_KEPT = 3;
    private static final int MAX_ROUTES_PER_PORT = 2000;

    @RegisterExtension final Daemons daemons = new Daemons();
    @TempDir Path directory;
    private int udpPort;
    private int acknowledged;

    @Test
    void everyAcknowledgedCommitIsThereWhole() throws Exception {
        udpPort = FreePort.udp();
        Path config =
                Files.writeString(
                        directory.resolve("sw.yaml"), "{name: sw, run-dir: run, state-dir: state}");
        var random = new Random(1);
        long slowestMs = 0;
        int unacknowledgedKept = 0;
        Run run = daemons.launch(config).ready();
        for (int kill = 1; kill <= KILLS; kill++) {
            commitUntilKilled(run.process(), random.nextInt(700));
            if (kill % 5 == 0) {
                // A start writes too.
                Process starting = daemons.launch(config).process();
                Thread.sleep(random.nextLong(slowestMs));
                starting.destroyForcibly().waitFor();
            }
            long beganNs = System.nanoTime();
            run = daemons.launch(config).ready();
            slowestMs =
                    Math.max(slowestMs, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - beganNs));

            int stored = checkWhole();
            assertThat(stored).as("after kill %d", kill).isBetween(acknowledged, acknowledged + 1);
            assertThat(run.log()).doesNotContain("journal", "\tat ");
            unacknowledgedKept += stored - acknowledged;
            acknowledged = stored;
        }
        System.out.printf(
                "%d kills in %d commits, %d of them stored but not acknowledged; slowest restart %d"
                        + " ms%n",
                KILLS, acknowledged, unacknowledgedKept, slowestMs);
    }

    private void commitUntilKilled(Process victim, long delayMs) throws Exception {
        try (var client = ControlClient.connect(directory.resolve("run"))) {
            commitNext(client);
            CompletableFuture.delayedExecutor(delayMs, TimeUnit.MILLISECONDS)
                    .execute(victim::destroyForcibly);
            assertThatThrownBy(
                            () -> {
                                while (true) {
                                    commitNext(client);
                                }
                            })
                    .hasMessageContaining("may or may not");
        }
        assertThat(victim.waitFor()).as("ended by SIGKILL").isEqualTo(128 + 9);
    }

    private void commitNext(ControlClient client) throws IOException {
        int batch = acknowledged + 1;
        String port = "p" + batch;
        String listen = "127.0.0.%d:%d".formatted(1 + batch % (PORTS_KEPT + 1), udpPort);
        List<Edit> edits = new ArrayList<>();
        edits.add(new Edit.DeletePort("p" + (batch - PORTS_KEPT), true, true));
        edits.add(
                new Edit.AddPort(
                        port, Map.of("type", "raw", "listen", listen, "peer", "9"), false));
        destinationsOf(batch).forEach(to -> edits.add(new Edit.AddRoute(to, List.of(port))));
        edits.add(new Edit.SetSwitch(Map.of("cna", Integer.toString(batch)), List.of()));
        client.commit(edits);
        acknowledged = batch;
    }

    /** Most batches are small; some take several records, and bring compaction on. */
    private static List<String> destinationsOf(int batch) {
        int first = batch % (PORTS_KEPT + 1) * MAX_ROUTES_PER_PORT;
        int count = batch % 7 == 0 ? MAX_ROUTES_PER_PORT : 1 + batch % 20;
        return IntStream.range(first, first + count)
                .mapToObj(cna -> Destination.cna(cna).toString())
                .toList();
    }

    /** Returns the number of the last batch that is there. */
    private int checkWhole() throws IOException {
        try (var client = ControlClient.connect(directory.resolve("run"))) {
            JsonObject config = client.call(Request.CONFIG_SHOW, Map.of());
            int last = Integer.decode(config.text("cna"));
            List<String> ports = new ArrayList<>();
            List<String> routes = new ArrayList<>();
            for (int batch = Math.max(1, last - PORTS_KEPT + 1); batch <= last; batch++) {
                ports.add("p" + batch);
                destinationsOf(batch).forEach(to -> routes.add(to + " [" + ports.getLast() + "]"));
            }
            assertThat(client.ports()).map(PortStatus::name).isEqualTo(ports);
            assertThat(config.objects("routes"))
                    .map(route -> route.text("to") + " " + route.texts("via"))
                    .isEqualTo(routes.stream().sorted().toList());
            JsonObject latest =
                    client.call(Request.CONFIG_HISTORY, Map.of()).objects("commits").getFirst();
            assertThat(latest.number("commit")).isEqualTo(last + 1);
            return last;
        }
    }
}
