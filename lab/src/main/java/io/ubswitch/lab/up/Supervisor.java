package io.ubswitch.lab.up;

import static java.util.Objects.requireNonNull;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.fabric.Exchange;
import io.ubswitch.fabric.shell.LiveFabric;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.live.LiveLimits;
import io.ubswitch.lab.live.Loopback;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.report.Units;
import io.ubswitch.lab.up.Wiring.Box;
import io.ubswitch.status.Syndrome;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * Keeps a lab up: starts its switches, plays its events, and answers commands. Nothing of the lab
 * outlives this process.
 */
public final class Supervisor implements AutoCloseable {
    /** Idle links keep each other alive, and for more than these that takes most of a core. */
    public static final int MAX_LINKS = 1024;

    private static final Duration READY_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);

    private final LabHome home;
    private final String name;
    private final Wiring wiring;
    private final SwitchConfigs configs;
    private final boolean isShared;
    private final Map<String, RunningSwitch> switches = new LinkedHashMap<>();
    private final Map<String, DaemonSwitch> daemons = new LinkedHashMap<>();
    private final Links links;
    private final SharedSwitches shared;
    private final Lab lab;
    private final Thread releaser = new Thread(this::releaseName, "lab-name");
    private final Thread events = Thread.ofPlatform().name("events").daemon().unstarted(this::play);
    private final List<String> troubles = new CopyOnWriteArrayList<>();
    private final CompletableFuture<String> crash = new CompletableFuture<>();
    private Closeable socket = () -> {};

    private Supervisor(LabHome home, String name, Plan plan, Mode mode) throws IOException {
        this.home = home;
        this.name = name;
        wiring = new Wiring(plan);
        configs = new SwitchConfigs(wiring);
        int switchCount = wiring.boxes().size();
        isShared = mode.shares(switchCount);
        if (!isShared && switchCount > Mode.MAX_DAEMONS) {
            throw wiring.refusal(
                    "its %d switches are more than the %d that may be daemons; use --mode shared"
                            .formatted(switchCount, Mode.MAX_DAEMONS));
        }
        links = new Links(wiring, switches);
        lab = home.openLab();
        shared = new SharedSwitches();
    }

    /** Returns once the switches are linked and have their routes. A failure leaves nothing. */
    public static Supervisor start(LabHome home, String name, Plan plan, Mode mode)
            throws IOException, InterruptedException {
        Loopback.requireRoomFor(plan, MAX_LINKS);
        var supervisor = new Supervisor(home, name, LiveLimits.applyTo(plan), mode);
        boolean isUp = false;
        try {
            supervisor.startSwitches();
            supervisor.awaitFabric();
            supervisor.socket = LabSocket.listen(supervisor.lab.directory(), supervisor::serve);
            supervisor.events.start();
            isUp = true;
            return supervisor;
        } finally {
            if (!isUp) {
                supervisor.close();
            }
        }
    }

    /** Returns only if the shared switches throw, with what to log. */
    public String awaitCrash() {
        return crash.join();
    }

    /** Ends the lab's other processes and removes its files. A shutdown hook may call it. */
    public void clear() {
        releaseName();
        lab.clear();
    }

    @Override
    public void close() throws IOException {
        events.interrupt();
        socket.close();
        shared.close();
        releaseName();
        lab.close();
        Runtime.getRuntime().removeShutdownHook(releaser);
    }

    private void startSwitches() throws IOException {
        ProcessId self =
                ProcessId.of(ProcessHandle.current().pid())
                        .orElseThrow(() -> new IOException("a lab needs /proc; mount it"));
        LabState state = new LabState(self, List.of()).withHelper(lab.janitorPid());
        state.write(lab.directory());
        Runtime.getRuntime().addShutdownHook(releaser);
        home.claim(name, lab.directory());
        for (Box box : wiring.boxes()) {
            if (!isShared || box.equals(configs.entrance())) {
                var daemon = new DaemonSwitch(lab, box.name(), configs.yamlOf(box));
                state = state.withHelper(daemon.child().pid());
                state.write(lab.directory());
                daemons.put(box.name(), daemon);
            }
        }
        for (Box box : wiring.boxes()) {
            DaemonSwitch daemon = daemons.get(box.name());
            switches.put(box.name(), daemon == null ? share(box) : daemon);
        }
        shared.start(this::onBug);
    }

    private void onBug(Thread thread, Throwable bug) {
        var log = new StringWriter();
        log.append(
                "lab %s: stopping after an internal error in thread %s\n"
                        .formatted(name, thread.getName()));
        bug.printStackTrace(new PrintWriter(log));
        crash.complete(log.toString());
    }

    private RunningSwitch share(Box box) throws IOException {
        try {
            return shared.add(ConfigReader.parse(configs.yamlOf(box), box.name()));
        } catch (ConfigException | IOException e) {
            throw new CommandException(
                    Syndrome.LAB_START_FAILED, "switch " + box.name() + ": " + e.getMessage(), e);
        }
    }

    /** Switches that start together share the processors, so each adds to the time allowed. */
    private void awaitFabric() throws IOException, InterruptedException {
        Duration limit = READY_TIMEOUT.plusSeconds(5L * daemons.size() + switches.size() / 2);
        long startNs = System.nanoTime();
        for (Optional<String> lack = lack(); lack.isPresent(); lack = lack()) {
            for (DaemonSwitch daemon : daemons.values()) {
                daemon.child().requireAlive();
            }
            if (crash.isDone() || System.nanoTime() - startNs > limit.toNanos()) {
                throw new CommandException(
                        Syndrome.LAB_START_FAILED,
                        crash.getNow(
                                "the lab is not ready after %d s: %s"
                                        .formatted(limit.toSeconds(), lack.get())));
            }
            Thread.sleep(LOOK_INTERVAL);
        }
    }

    /** What keeps the lab from being ready. */
    private Optional<String> lack() throws InterruptedException {
        var look = new StatusJson(wiring, links, switches);
        Optional<String> lack =
                Stream.concat(
                                switches.keySet().stream()
                                        .filter(each -> !look.answers(each))
                                        .map(each -> each + " does not answer"),
                                look.missingEnds().stream()
                                        .map(
                                                end ->
                                                        "port %s of %s is down"
                                                                .formatted(
                                                                        end.name(),
                                                                        end.switchName())))
                        .findFirst();
        // A manager has nothing to do for a lone switch until a host comes.
        boolean needsRoutes = configs.isManaged() && switches.size() > 1;
        return lack.isEmpty() && needsRoutes ? unmanaged() : lack;
    }

    private Optional<String> unmanaged() throws InterruptedException {
        try (ControlClient daemon =
                requireNonNull(daemons.get(configs.entrance().name())).connect()) {
            long managed =
                    LiveFabric.survey(Exchange.through(daemon)).fabric().answering().stream()
                            .filter(node -> node.isSwitch() && node.description().isStarted())
                            .count();
            return managed == switches.size()
                    ? Optional.empty()
                    : Optional.of(
                            "the manager has set up %d of %d switches"
                                    .formatted(managed, switches.size()));
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private void play() {
        long startNs = System.nanoTime();
        for (LinkEvent event : wiring.plan().events()) {
            try {
                Thread.sleep(Duration.ofNanos(event.atNs() - (System.nanoTime() - startNs)));
                links.apply(event);
            } catch (IOException e) {
                troubles.add(
                        "the event at %s failed: %s"
                                .formatted(Units.TIME.of((double) event.atNs()), e.getMessage()));
            } catch (InterruptedException _) {
                return;
            }
        }
    }

    private Map<String, Object> serve(LabRequest request) throws IOException {
        return switch (request) {
            case LabRequest.Status _ -> status();
            case LabRequest.ChangeLinks change -> {
                List<Cable> changed = links.change(change);
                yield Map.of("links", new StatusJson(wiring, links, switches).links(changed));
            }
        };
    }

    private Map<String, Object> status() {
        var look = new StatusJson(wiring, links, switches);
        Map<String, Object> status = StatusJson.brief(name, "up");
        status.put("source", wiring.plan().name());
        status.put("pid", ProcessHandle.current().pid());
        status.put("mode", Amounts.label(isShared ? Mode.SHARED : Mode.DAEMONS));
        status.put("routing", configs.routing());
        if (configs.isManaged()) {
            status.put("manager", configs.entrance().name());
        }
        status.put("switches", wiring.boxes().stream().map(box -> describe(box, look)).toList());
        status.put("hosts", look.hosts());
        status.put("links", look.links(wiring.plan().cables()));
        status.put("ignored", configs.ignored());
        status.put("troubles", troubles);
        return status;
    }

    private Map<String, Object> describe(Box box, StatusJson look) {
        Map<String, Object> json = look.of(box);
        DaemonSwitch daemon = daemons.get(box.name());
        if (daemon != null) {
            json.put("run_dir", home.runDirOf(name, box.name()).toString());
            if (daemon.child().isAlive()) {
                json.put("pid", daemon.child().pid());
            }
        }
        return json;
    }

    private void releaseName() {
        try {
            home.release(name, lab.directory());
        } catch (IOException _) {
            // A link to a directory that is gone counts for nothing.
        }
    }
}
