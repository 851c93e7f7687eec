package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.endpoint.Counter;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.LabSwitch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Verified transfers through a real daemon, while something goes wrong or changes. */
class FaultsTest {
    private static final int KILLED = 137;
    private static final int MTU = 8192;

    /** Longer than the longest wait between an endpoint's retransmissions. */
    private static final Duration STALL = Duration.ofMillis(1500);

    @Test
    void aTransferOutlivesAKilledSwitch() throws Exception {
        try (var fabric = new TestFabric("off", FaultsTest::attachSlowReceiver)) {
            LabSwitch daemon = fabric.daemon();
            Traffic traffic = fabric.traffic("a", "b").start();
            // The slow port makes sure that the switch dies holding part of the first Write.
            await().atMost(PATIENCE).until(() -> fabric.status("b").queuedBytes() > 100_000);
            assertThat(daemon.process().kill()).isEqualTo(KILLED);
            assertThat(traffic.passes()).isZero();

            daemon.writeConfig(fabric.settings().replace("rate: 500kbit", "rate: off"));
            daemon.restart();
            traffic.awaitPasses(2);

            assertThat(daemon.process().kill()).isEqualTo(KILLED);
            daemon.restart();
            traffic.awaitPasses(2);
            traffic.finish();
            fabric.awaitBalance();
        }
    }

    @Test
    void linksHideLostDuplicatedAndReorderedDatagrams() throws Exception {
        TestFabric.Wiring faulty =
                fabric -> {
                    fabric.attachEndpointByProxy("a", 0.05, "mtu: 1500");
                    fabric.attachEndpointByProxy("b", 0.05, "mtu: 9000");
                };
        try (var fabric = new TestFabric("off", faulty)) {
            Traffic traffic = fabric.traffic("a", "b").start();
            // Many times a lane's credit, so that a leak would stall the transfer.
            traffic.awaitPasses(4);
            traffic.finish();

            fabric.awaitBalance();
            fabric.awaitLosslessLinks("a", "b");
            for (PortStatus port : fabric.daemon().ports()) {
                assertThat(UdpProxy.Fault.values())
                        .allMatch(fault -> fabric.proxy(port.name()).count(fault) > 100);
                assertThat(port.retransmits()).isPositive();
                assertThat(fabric.context(port.name()).count(Counter.LINK_RETRANSMITS))
                        .isPositive();
                assertThat(port.droppedFrames()).as("%s", port).isZero();
                assertThat(port.linkUps()).isOne();
            }
        }
    }

    @Test
    void aStoppedReceiverHoldsItsSenderBackAndNobodyElse() throws Exception {
        TestFabric.Wiring twoPairs =
                fabric -> {
                    attachStoppableReceiver(fabric);
                    fabric.attachEndpoint("c");
                    fabric.attachEndpoint("d");
                };
        try (var fabric = new TestFabric("off", twoPairs)) {
            Traffic held = fabric.traffic("a", "b");
            signal(fabric.process("b"), "STOP");
            held.start();
            await().atMost(PATIENCE).until(() -> fabric.status("b").queuedBytes() > 0);
            awaitStall(fabric, "a");
            PortStatus stalled = fabric.status("a");
            assertThat(stalled.rxBytes()).isLessThan(Responder.WRITE_BYTES);

            Traffic other = fabric.traffic("c", "d").start();
            other.awaitPasses(2);
            other.finish();
            assertThat(fabric.status("a").rxBytes() - stalled.rxBytes()).isLessThan(2 * MTU);

            signal(fabric.process("b"), "CONT");
            held.finish();
            fabric.awaitBalance();
            fabric.awaitLosslessLinks("a", "c", "d");
            assertThat(fabric.daemon().ports())
                    .allMatch(port -> port.droppedFrames() == 0 && port.socketDrops() == 0)
                    .allMatch(port -> port.linkUps() == 1);
        }
    }

    @Test
    void theQueueTimeoutEmptiesAStoppedReceiversQueueAndTheTransferRecovers() throws Exception {
        try (var fabric = new TestFabric("2s", FaultsTest::attachStoppableReceiver)) {
            Traffic traffic = fabric.traffic("a", "b");
            signal(fabric.process("b"), "STOP");
            long startNs = System.nanoTime();
            traffic.start();

            await().atMost(PATIENCE).until(() -> fabric.status("b").droppedFrames() > 0);
            assertThat(Duration.ofNanos(System.nanoTime() - startNs))
                    .isGreaterThanOrEqualTo(Duration.ofSeconds(2));

            signal(fabric.process("b"), "CONT");
            traffic.finish();
            fabric.awaitBalance();
            PortStatus stopped = fabric.status("b");
            assertThat(stopped.drops()).containsEntry("queue_timeout", stopped.droppedFrames());
            assertThat(stopped.linkUps()).isOne();
        }
    }

    @Test
    void changingRoutesLosesNoFrameOfAnother(@TempDir Path directory) throws Exception {
        TestFabric.Wiring withSparePort =
                fabric -> {
                    fabric.attachEndpoint("a");
                    fabric.attachEndpoint("b");
                    fabric.attachSocket("c", "type: raw");
                };
        try (var fabric = new TestFabric("off", withSparePort)) {
            Traffic traffic = fabric.traffic("a", "b").start();
            traffic.awaitPasses(1);
            // Neighbours of the routes in use, and prefixes that cover them.
            for (String change :
                    List.of("add 0x000203 --via c", "add 0x000200/16 --via c", "del 0x000200/16")) {
                String line = "ubswitch --run-dir " + fabric.daemon().runDir() + " route " + change;
                try (var command = new LabCommand(directory, line)) {
                    assertThat(command.finish()).as(command.err()).isZero();
                }
                traffic.awaitPasses(1);
            }
            traffic.finish();

            fabric.awaitBalance();
            fabric.awaitLosslessLinks("a", "b");
            assertThat(fabric.daemon().ports()).allMatch(port -> port.droppedFrames() == 0);
            assertThat(fabric.status("c").txFrames()).isZero();
        }
    }

    private static void attachSlowReceiver(TestFabric fabric) throws IOException {
        fabric.attachEndpoint("a");
        fabric.attachEndpoint("b", "rate: 500kbit");
    }

    private static void attachStoppableReceiver(TestFabric fabric) throws IOException {
        fabric.attachEndpoint("a");
        fabric.attachProcess("b", "link-timeout: 10min");
    }

    /** Small frames may still use up the credit that is too little for a data packet. */
    private static void awaitStall(TestFabric fabric, String port) {
        var earlier = new AtomicLong();
        await().atMost(PATIENCE)
                .during(STALL)
                .until(
                        () -> {
                            long bytes = fabric.status(port).rxBytes();
                            return bytes - earlier.getAndSet(bytes) < MTU;
                        });
    }

    private static void signal(Child child, String name) throws Exception {
        var kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + child.pid());
        assertThat(kill.start().waitFor()).isZero();
    }
}
