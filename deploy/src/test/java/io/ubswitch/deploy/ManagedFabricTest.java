package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.fabric.Exchange;
import io.ubswitch.daemon.status.LaneStatus;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.fabric.routing.FabricCheck;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.shell.LiveFabric;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.DataPattern;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.link.LinkSettings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Two leaves and two spines as real daemons, and four hosts, all configured with ports only. The
 * times that it prints mean something only on a quiet machine, so none is asserted.
 */
@Tag("long")
class ManagedFabricTest {
    private static final int HOSTS = 4;
    private static final int TOKEN = 7;
    private static final int IN_FLIGHT = 8;
    private static final int WRITE_BYTES = 1024;

    private final List<LabSwitch> leaves = new ArrayList<>();
    private final List<LabSwitch> spines = new ArrayList<>();
    private final List<Context> hosts = new ArrayList<>();
    private final List<FutureTask<Void>> writers = new ArrayList<>();
    private Lab lab;
    private FreePorts free;
    private volatile boolean isStopping;

    @BeforeEach
    void bringUp() throws Exception {
        lab = Lab.open();
        free = lab.onFreePorts(ports -> ports);
        List<FutureTask<Context>> opening = new ArrayList<>();
        for (int number = 0; number < HOSTS; number++) {
            String name = "h" + number;
            String leaf = "leaf" + number / 2;
            ContextBuilder host =
                    Context.builder()
                            .name(name)
                            .listen(free.socketAddress(name + leaf))
                            .peer(free.socketAddress(leaf + name))
                            .addressTimeout(PATIENCE.multipliedBy(4))
                            .peerTimeout(PATIENCE);
            opening.add(inBackground(host::open));
        }
        spines.add(startSwitch("spine0", "", "leaf0", "leaf1"));
        spines.add(startSwitch("spine1", "", "leaf0", "leaf1"));
        leaves.add(startSwitch("leaf1", "", "spine0", "spine1", "h2", "h3"));
        // The worst case: the manager starts last, and finds everything still to do.
        leaves.add(startSwitch("leaf0", "fabric-manager: true", "spine0", "spine1", "h0", "h1"));
        long readyNs = System.nanoTime();
        for (FutureTask<Context> host : opening) {
            hosts.add(host.get());
            hosts.getLast()
                    .register(
                            Arena.ofAuto().allocate(WRITE_BYTES, 64),
                            TOKEN,
                            Access.READ,
                            Access.WRITE)
                    .publish("sink");
        }
        for (Context from : hosts) {
            for (Context to : hosts) {
                if (from != to) {
                    writeAndReadBack(from, to);
                }
            }
        }
        report("all-to-all traffic had passed after the last node was ready", readyNs);
    }

    @AfterEach
    void takeDown() {
        try (Lab _ = lab) {
            hosts.forEach(Context::close);
        }
    }

    @Test
    void killingASpineUnderLoadFailsNoTransfer() throws Exception {
        startWriters(TransportMode.RTP);
        awaitTrafficOnBothSpines();
        Child manager = leaves.getLast().process();
        int logged = manager.errors().length();
        long killedNs = System.nanoTime();
        spines.getFirst().process().kill();
        manager.awaitReady(
                () -> manager.errors().substring(logged).contains("switches 3, hosts 4"));
        report("the routes were repaired after the kill", killedNs);
        assertTheTablesAreSoundWithoutSpine0();
        awaitTraffic(spines.getLast());
        finishWriters();
    }

    @Test
    void drainingAndRestartingTheSpinesInTurnLosesNoFrame() throws Exception {
        startWriters(TransportMode.CTP);
        startWriters(TransportMode.BYPASS);
        for (LabSwitch spine : spines) {
            awaitTrafficOnBothSpines();
            run(spine, "port", "drain", "leaf0");
            run(spine, "port", "drain", "leaf1");
            spine.restart();
            run(spine, "port", "enable", "leaf0");
            run(spine, "port", "enable", "leaf1");
        }
        for (LabSwitch spine : spines) {
            awaitTrafficOnBothSpines();
            spine.restart();
        }
        awaitTrafficOnBothSpines();
        finishWriters();
        assertNoFrameWasLost();
    }

    @Test
    void aSpineThatRestartsWithoutAManagerGetsNoFrameUntilItHasRoutes() throws Exception {
        startWriters(TransportMode.CTP);
        startWriters(TransportMode.BYPASS);
        awaitTrafficOnBothSpines();
        run(leaves.getLast(), "switch", "set", "--fabric-manager", "false");
        LabSwitch spine = spines.getFirst();
        spine.restart();
        await().atMost(PATIENCE).until(() -> spine.ports().stream().allMatch(PortStatus::up));
        awaitTraffic(spines.getLast());
        assertThat(dataFrames(spine.ports(), LaneStatus::rxFrames)).isZero();
        run(leaves.getLast(), "switch", "set", "--fabric-manager", "true");
        awaitTrafficOnBothSpines();
        finishWriters();
        assertNoFrameWasLost();
    }

    private List<PortStatus> hostPorts() throws IOException {
        List<PortStatus> edge = new ArrayList<>();
        for (LabSwitch leaf : leaves) {
            leaf.ports().stream().filter(port -> port.name().startsWith("h")).forEach(edge::add);
        }
        return edge;
    }

    /** The last lane is the manager's. */
    private static long dataFrames(List<PortStatus> ports, ToLongFunction<LaneStatus> count) {
        return ports.stream()
                .flatMap(port -> port.lanes().stream())
                .filter(lane -> lane.vl() < LinkSettings.MAX_LANES - 1)
                .mapToLong(count)
                .sum();
    }

    /** As many frames have left the fabric as have entered it. */
    private void assertNoFrameWasLost() {
        await().atMost(PATIENCE)
                .untilAsserted(
                        () -> {
                            List<PortStatus> edge = hostPorts();
                            assertThat(dataFrames(edge, LaneStatus::txFrames))
                                    .isGreaterThan(1000)
                                    .isEqualTo(dataFrames(edge, LaneStatus::rxFrames));
                        });
    }

    /** CTP and bypass send nothing again, so one lost frame fails its write. */
    private void startWriters(TransportMode transport) throws Exception {
        for (int number = 0; number < HOSTS; number++) {
            Context context = hosts.get(number);
            Jfc completions = context.createJfc();
            Jetty jetty =
                    context.jetty(completions)
                            .transportMode(transport)
                            .routing(Routing.PER_PACKET_SHORTEST)
                            .create();
            Segment source = context.register(Arena.ofAuto().allocate(WRITE_BYTES));
            RemoteSegment remote =
                    context.importSegment(
                            hosts.get((number + 2) % HOSTS).cna(), "sink", TOKEN, PATIENCE);
            writers.add(
                    inBackground(
                            () -> {
                                while (!isStopping) {
                                    for (int posted = 0; posted < IN_FLIGHT; posted++) {
                                        jetty.postWrite(0, source, 0, remote, 0, WRITE_BYTES);
                                    }
                                    complete(completions, IN_FLIGHT);
                                }
                                return null;
                            }));
        }
    }

    private void finishWriters() throws Exception {
        isStopping = true;
        for (FutureTask<Void> writer : writers) {
            writer.get();
        }
    }

    private static void writeAndReadBack(Context from, Context to) throws Exception {
        Jfc completions = from.createJfc();
        Jetty jetty = from.jetty(completions).create();
        Segment local = from.register(Arena.ofAuto().allocate(WRITE_BYTES));
        RemoteSegment remote = from.importSegment(to.cna(), "sink", TOKEN, PATIENCE);
        var pattern = new DataPattern(from.cna());
        pattern.fill(local.memory(), 0);
        jetty.postWrite(0, local, 0, remote, 0, WRITE_BYTES);
        complete(completions, 1);
        local.memory().fill((byte) 0);
        jetty.postRead(0, local, 0, remote, 0, WRITE_BYTES);
        complete(completions, 1);
        assertThat(pattern.wrongBytes(local.memory(), 0)).isZero();
    }

    private static void complete(Jfc completions, int count) throws Exception {
        var completion = new Completion();
        for (int done = 0; done < count; done++) {
            assertThat(completions.await(completion, PATIENCE)).isTrue();
            completion.orThrow();
        }
    }

    /** On a machine that stalls, a node can be too slow to answer; the next reading has it. */
    private void assertTheTablesAreSoundWithoutSpine0() throws IOException {
        try (var client = ControlClient.connect(leaves.getFirst().runDir())) {
            await().atMost(PATIENCE)
                    .ignoreException(IOException.class)
                    .untilAsserted(
                            () -> {
                                Tables tables =
                                        LiveFabric.survey(Exchange.through(client)).readTables();
                                assertThat(tables.topology().nodeCount()).isEqualTo(3 + HOSTS);
                                assertThat(FabricCheck.of(tables).isSound()).isTrue();
                            });
        }
    }

    private void awaitTrafficOnBothSpines() throws IOException {
        for (LabSwitch spine : spines) {
            awaitTraffic(spine);
        }
    }

    /** A megabyte is far more than the manager sends. */
    private void awaitTraffic(LabSwitch spine) throws IOException {
        long goal = spine.ports().getLast().txBytes() + (1 << 20);
        await().atMost(PATIENCE)
                .until(
                        () ->
                                writers.stream().anyMatch(FutureTask::isDone)
                                        || spine.ports().getLast().txBytes() > goal);
    }

    private static void run(LabSwitch daemon, String... words) {
        List<String> line = new ArrayList<>(List.of("--run-dir", daemon.runDir().toString()));
        line.addAll(List.of(words));
        assertThat(io.ubswitch.cli.Main.commandLine().execute(line.toArray(String[]::new)))
                .isZero();
    }

    private LabSwitch startSwitch(String name, String more, String... peers) throws IOException {
        var text = new StringBuilder(more + "\nports:\n");
        for (String peer : peers) {
            text.append(
                    "  - {name: %s, listen: %s, peer: %s}\n"
                            .formatted(peer, free.address(name + peer), free.address(peer + name)));
        }
        return lab.startSwitch(name, text.toString());
    }

    private static <T> FutureTask<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    private static void report(String event, long sinceNs) {
        System.out.printf("%5d ms: %s%n", (System.nanoTime() - sinceNs) / 1_000_000, event);
    }
}
