package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.recorder.Event;
import io.ubswitch.daemon.recorder.Playback;
import io.ubswitch.daemon.recorder.RecorderFiles;
import io.ubswitch.endpoint.Context;
import io.ubswitch.lab.AeronHosts;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.lab.Program;
import io.ubswitch.lab.TwoHosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Verified transfers and commits go through a real daemon, while it or an endpoint's process is
 * stopped, or the wall clock of all three jumps.
 */
@Tag("long")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class PauseAndClockTest {
    private static final int FIRST_ROUTE = 0x100000;

    /** Longer than a link's timeout, and than Aeron's for a client or a driver. */
    private static final Duration LONG_PAUSE = Duration.ofSeconds(12);

    /** Longer than the journal's queue waits for anything. */
    private static final Duration SHORT_PAUSE = Duration.ofMillis(700);

    private final Lab lab = Lab.open();
    private final List<Long> acknowledged = new CopyOnWriteArrayList<>();
    private LabSwitch daemon;
    private Child responder;
    private Child requester;

    PauseAndClockTest() throws IOException {}

    /** Prints a line for each verified pass. Takes Aeron's directory, or two addresses. */
    static final class Requester {
        public static void main(String[] args) throws Exception {
            var builder =
                    args.length == 1
                            ? new AeronHosts(Path.of(args[0]), false).contextOfA()
                            : new Host("a", 0x101, HostPort.parse(args[0]), HostPort.parse(args[1]))
                                    .context();
            try (Context context = builder.peerTimeout(PATIENCE).open()) {
                Traffic traffic = new Traffic(context, AeronHosts.CNA_B).start();
                while (true) {
                    traffic.awaitPasses(1);
                    IO.println("verified");
                }
            }
        }
    }

    @AfterEach
    void close() {
        lab.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"UDP", "AERON"})
    void aPauseLosesNothing(PortType type) throws Exception {
        start(type, List.of());
        var isStopping = new AtomicBoolean();
        var committing = new FutureTask<>(() -> commitUntil(isStopping));
        Thread.ofPlatform().daemon().start(committing);
        for (int pause = 0; pause < 5; pause++) {
            int before = acknowledged.size();
            await().atMost(PATIENCE)
                    .until(() -> committing.isDone() || acknowledged.size() > before);
            pause(daemon.process(), SHORT_PAUSE);
        }
        pause(daemon.process(), LONG_PAUSE);
        isStopping.set(true);
        committing.get();
        awaitPasses();

        long linkUps = Namespace.status(daemon, "b").linkUps();
        pause(responder, LONG_PAUSE);
        awaitPasses();
        pause(requester, LONG_PAUSE);
        awaitPasses();

        assertThat(Namespace.status(daemon, "b").linkUps()).isGreaterThan(linkUps);
        assertNothingIsLostByAKill();
    }

    @ParameterizedTest
    @EnumSource(names = {"UDP", "AERON"})
    void aStepOfTheWallClockLosesNothing(PortType type) throws Exception {
        List<String> wrapper = withFakeClock();
        start(type, wrapper);

        for (int days : new int[] {400, -400, 1}) {
            commit(Map.of("confirm_within", "1h"));
            stepClock(days);
            awaitPasses();
            Thread.sleep(Duration.ofSeconds(2)); // Every heartbeat and timeout has had a turn.
            try (var client = connect()) {
                client.call(Request.CONFIG_CONFIRM, Map.of());
            }
            commit(Map.of());
            assertThat(awaitCommitEvents().getLast().time())
                    .as("the daemon's time")
                    .isBetween(daysFromNow(days).minusSeconds(600), daysFromNow(days));
        }
        awaitPasses();

        stepClock(-30);
        assertNothingIsLostByAKill();
    }

    private void start(PortType type, List<String> wrapper) throws Exception {
        if (type == PortType.UDP) {
            requester = lab.onFreePorts(free -> startOnUdp(free, wrapper));
        } else {
            var hosts = new AeronHosts(lab.directory().resolve("aeron"), false);
            daemon = lab.startSwitch("sw", hosts.switchSettings(), wrapper);
            responder = launch(wrapper, AeronTest.Peer.class, hosts.directory());
            requester = launch(wrapper, Requester.class, hosts.directory());
        }
    }

    private Child startOnUdp(FreePorts free, List<String> wrapper) throws IOException {
        var hosts = TwoHosts.switched(free);
        daemon = lab.startSwitch("sw", hosts.switchSettings(PortType.UDP), wrapper);
        Host b = hosts.b();
        responder = launch(wrapper, Responder.class, b.cna(), b.listen(), b.peer());
        return launch(wrapper, Requester.class, hosts.a().listen(), hosts.a().peer());
    }

    private Child launch(List<String> wrapper, Class<?> main, Object... arguments)
            throws IOException {
        var command = new ArrayList<>(wrapper);
        List<String> words = Stream.of(arguments).map(String::valueOf).toList();
        command.addAll(new Program("ubperf", main.getName()).command(words));
        Child child = lab.start(main.getSimpleName(), command);
        child.awaitReady(() -> !child.output().isEmpty());
        return child;
    }

    /** The first of them may have been under way. */
    private void awaitPasses() throws IOException {
        long goal = requester.output().lines().count() + 2;
        requester.awaitReady(() -> requester.output().lines().count() >= goal);
    }

    private void assertNothingIsLostByAKill() throws Exception {
        Namespace.awaitAllUp(daemon);
        awaitCommitEvents();
        assertThat(daemon.process().errors()).doesNotContain("ERROR", "\tat ", "recorder");
        daemon.process().kill();
        daemon.restart();

        assertThat(daemon.process().errors())
                .contains("destinations " + (2 + acknowledged.size()) + ",");
        long last = acknowledged.getLast();
        commit(Map.of());
        assertThat(acknowledged.getLast()).isEqualTo(last + 1);
        awaitCommitEvents();
        awaitPasses();
    }

    /** Waits until the recorder has each acknowledged commit once and in order, after the first. */
    private List<Event> awaitCommitEvents() {
        var playback =
                new Playback(
                        new RecorderFiles(daemon.stateDir()),
                        event -> event.kind().equals("commit") && numberOf(event) > 1,
                        damage -> assertThat(damage).isNull());
        return await().atMost(PATIENCE)
                .until(
                        () -> playback.last(Integer.MAX_VALUE),
                        events ->
                                events.stream()
                                        .map(PauseAndClockTest::numberOf)
                                        .toList()
                                        .equals(acknowledged));
    }

    private static long numberOf(Event event) {
        return ((Number) event.details().get("number")).longValue();
    }

    private Void commitUntil(AtomicBoolean isStopping) throws IOException {
        while (!isStopping.get()) {
            commit(Map.of());
        }
        return null;
    }

    private void commit(Map<String, Object> options) throws IOException {
        var route = new Edit.AddRoute("" + (FIRST_ROUTE + acknowledged.size()), List.of("a"));
        var arguments = new HashMap<>(ControlClient.editsAsArguments(List.of(route)));
        arguments.putAll(options);
        try (var client = connect()) {
            acknowledged.add(client.call(Request.COMMIT, arguments).number("commit"));
        }
    }

    private ControlClient connect() throws IOException {
        return ControlClient.connect(daemon.runDir(), PATIENCE);
    }

    private static void pause(Child child, Duration length) throws Exception {
        var shell = Tool.required("sh");
        shell.run("-c", "kill -STOP " + child.pid()).orFail();
        Thread.sleep(length);
        shell.run("-c", "kill -CONT " + child.pid()).orFail();
    }

    /** A command that shifts the wall clock of the one that it runs, and of nothing else. */
    private List<String> withFakeClock() throws IOException {
        Optional<Path> library;
        try (Stream<Path> directories = Files.list(Path.of("/usr/lib"))) {
            library =
                    directories
                            .map(directory -> directory.resolve("faketime/libfaketimeMT.so.1"))
                            .filter(Files::exists)
                            .findAny();
        }
        assumeTrue(library.isPresent(), "libfaketime is not installed");
        return List.of(
                "env",
                "LD_PRELOAD=" + library.orElseThrow(),
                "FAKETIME_TIMESTAMP_FILE=" + stepClock(0),
                "FAKETIME_CACHE_DURATION=1",
                "FAKETIME_DISABLE_SHM=1",
                "FAKETIME_DONT_FAKE_MONOTONIC=1",
                "FAKETIME_FORCE_MONOTONIC_FIX=0");
    }

    private Path stepClock(int days) throws IOException {
        Path next = Files.writeString(lab.directory().resolve("next"), "%+dd".formatted(days));
        return Files.move(next, lab.directory().resolve("clock"), StandardCopyOption.ATOMIC_MOVE);
    }

    private static Instant daysFromNow(int days) {
        return Instant.now().plus(Duration.ofDays(days));
    }
}
