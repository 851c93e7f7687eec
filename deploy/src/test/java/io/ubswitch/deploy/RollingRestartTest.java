package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Four real daemons. Every frame that a leaf sends to a spine must reach the other leaf. */
@Tag("long")
class RollingRestartTest {
    private static final int TOKEN = 7;
    private static final int IN_FLIGHT = 64;
    private static final int WRITE_BYTES = 1024;

    private static final String LEAF =
            """
            queue-timeout: off
            ports:
              - {name: host, listen: %s, peer: %s}
              - {name: s1, listen: %s, peer: %s}
              - {name: s2, listen: %s, peer: %s}
            routes:
              - {to: %d, via: host}
              - {to: default, via: [s1, s2]}
            """;

    /** The rate keeps frames waiting in the spine whenever it is told to stop. */
    private static final String SPINE =
            """
            queue-timeout: off
            ports:
              - {name: l1, listen: %s, peer: %s}
              - {name: l2, listen: %s, peer: %s, rate: 20mbit}
            routes:
              - {to: 1, via: l1}
              - {to: 2, via: l2}
            """;

    private FreePorts addresses;
    private volatile boolean isStopping;

    @Test
    void restartingTheSpinesInTurnLosesNoCtpOrBypassFrame() throws Exception {
        try (Lab lab = Lab.open()) {
            List<LabSwitch> switches =
                    lab.onFreePorts(
                            free -> {
                                addresses = free;
                                return List.of(
                                        leaf(lab, 1), leaf(lab, 2), spine(lab, 1), spine(lab, 2));
                            });
            List<LabSwitch> leaves = switches.subList(0, 2);
            await().atMost(PATIENCE).until(() -> total(leaves, port -> port.up() ? 1 : 0) == 4);
            try (Context initiator = host(1);
                    Context target = host(2)) {
                target.register(Arena.ofAuto().allocate(WRITE_BYTES, 64), TOKEN, Access.WRITE)
                        .publish("sink");
                List<FutureTask<Void>> writers =
                        List.of(
                                startWriter(initiator, TransportMode.CTP),
                                startWriter(initiator, TransportMode.BYPASS));
                for (int round = 0; round < 4; round++) {
                    LabSwitch spine = switches.get(2 + round % 2);
                    awaitTraffic(switches.get(2));
                    awaitTraffic(switches.get(3));
                    spine.restart();
                }
                awaitTraffic(switches.get(3));
                isStopping = true;
                for (FutureTask<Void> writer : writers) {
                    writer.get();
                }

                await().atMost(PATIENCE)
                        .untilAsserted(
                                () ->
                                        assertThat(total(leaves, PortStatus::rxFrames))
                                                .isEqualTo(total(leaves, PortStatus::txFrames)));
                assertThat(total(leaves, PortStatus::droppedFrames)).isZero();
                assertThat(total(leaves, PortStatus::linkUps)).isEqualTo(4 + 2 * 4);
            }
        }
    }

    private FutureTask<Void> startWriter(Context context, TransportMode transport)
            throws Exception {
        Jfc completions = context.createJfc();
        Jetty jetty =
                context.jetty(completions)
                        .transportMode(transport)
                        .routing(Routing.PER_PACKET_SHORTEST)
                        .create();
        Segment source = context.register(Arena.ofAuto().allocate(WRITE_BYTES));
        RemoteSegment remote = context.importSegment(2, "sink", TOKEN, PATIENCE);
        var writer =
                new FutureTask<Void>(
                        () -> {
                            var completion = new Completion();
                            for (int posted = 0; !isStopping || posted > 0; posted--) {
                                for (; !isStopping && posted < IN_FLIGHT; posted++) {
                                    jetty.postWrite(0, source, 0, remote, 0, WRITE_BYTES);
                                }
                                assertThat(completions.await(completion, PATIENCE)).isTrue();
                                completion.orThrow();
                            }
                            return null;
                        });
        Thread.ofPlatform().daemon().start(writer);
        return writer;
    }

    private static void awaitTraffic(LabSwitch spine) {
        await().atMost(PATIENCE).until(() -> spine.ports().getLast().txFrames() > 1000);
    }

    /** Over the leaves' ports towards the spines. */
    private static long total(List<LabSwitch> leaves, ToLongFunction<PortStatus> count)
            throws IOException {
        List<PortStatus> uplinks = new ArrayList<>();
        for (LabSwitch leaf : leaves) {
            uplinks.addAll(leaf.ports().subList(1, 3));
        }
        return uplinks.stream().mapToLong(count).sum();
    }

    private LabSwitch leaf(Lab lab, int own) throws IOException {
        return lab.startSwitch(
                "leaf" + own,
                LEAF.formatted(
                        addresses.address("port" + own),
                        addresses.address("host" + own),
                        addresses.address("l" + own + "s1"),
                        addresses.address("s1l" + own),
                        addresses.address("l" + own + "s2"),
                        addresses.address("s2l" + own),
                        own));
    }

    private LabSwitch spine(Lab lab, int own) throws IOException {
        return lab.startSwitch(
                "spine" + own,
                SPINE.formatted(
                        addresses.address("s" + own + "l1"),
                        addresses.address("l1s" + own),
                        addresses.address("s" + own + "l2"),
                        addresses.address("l2s" + own)));
    }

    private Context host(int cna) throws IOException {
        return new Host(
                        "host",
                        cna,
                        addresses.address("host" + cna),
                        addresses.address("port" + cna))
                .context()
                .peerTimeout(PATIENCE)
                .open();
    }
}
