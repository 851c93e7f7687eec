package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.Destination;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.config.ThreadLayout;
import io.ubswitch.daemon.dataplane.Dataplane;
import io.ubswitch.daemon.dataplane.MessageQueues;
import io.ubswitch.daemon.dataplane.ReplyLog;
import io.ubswitch.daemon.status.PipelineStatus;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.forwarding.Arrival;
import io.ubswitch.forwarding.Departure;
import io.ubswitch.forwarding.DrainState;
import io.ubswitch.forwarding.FabricMember;
import io.ubswitch.forwarding.LookupStage;
import io.ubswitch.forwarding.ManagedSwitch;
import io.ubswitch.forwarding.RouteLayers;
import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.Tracer;
import io.ubswitch.forwarding.observe.Observatory;
import io.ubswitch.link.IpLink;
import io.ubswitch.management.SwitchAgent;
import io.ubswitch.management.message.Guid;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.Poller;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running switch: its open ports, and a thread for each shard and each lookup stage. Its lock is
 * held by whatever changes it, and by nothing that only reads.
 */
public final class Pipeline implements Dataplane {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    private static final long LOOK_INTERVAL_NS = 1_000_000;

    private final List<Poller> pollers;
    private final Switch core;
    private final List<Cycle> cycles = new ArrayList<>();
    private final PortTable table;
    private final RouteCompiler routeCompiler;
    private final RouteLayers layers;
    private final MessageQueues queues;
    private final List<ForwardingThread> threads = new ArrayList<>();
    private final PortWatcher watcher;
    private final ReplyLog replies = new ReplyLog();
    private final Poller agentPoller;
    private final AgentThread agent;
    private SwitchConfig settings;
    private boolean isRunning;

    private Pipeline(SwitchConfig config, List<Poller> pollers) throws IOException {
        this.pollers = pollers;
        settings = config.with(List.of(), List.of());
        var memory = new LazyMemory();
        boolean isStaged = config.layout() == ThreadLayout.STAGES;
        int shardCount = isStaged ? pollers.size() / 2 : pollers.size();
        core =
                new Switch(
                        SwitchSettings.blank(config.name(), shardCount),
                        isStaged,
                        memory,
                        this::wake);
        core.observatory().open(System::nanoTime, memory);
        for (Shard shard : core.shards()) {
            cycles.add(new DutyCycle(shard, pollers.get(cycles.size())));
        }
        for (LookupStage stage : core.lookupStages()) {
            cycles.add(new LookupCycle(stage, pollers.get(cycles.size())));
        }
        Guid guid =
                config.fabric().guid().flatMap(Guid::parse).orElse(Guid.ofSwitch(config.name()));
        layers = new RouteLayers(core);
        var compiler = new PortCompiler(guid, UnaryOperator.identity(), memory);
        table = new PortTable(core, compiler, cycles, this::atStandstill, memory);
        routeCompiler = new RouteCompiler(table::numberOf);
        watcher = new PortWatcher(table);
        var node = new ManagedSwitch(core, port -> core.port(port).link() instanceof IpLink);
        agentPoller = new Poller();
        queues = new MessageQueues(agentPoller::wake);
        agent =
                new AgentThread(
                        core.localNode(),
                        new SwitchAgent(node, new SecureRandom(), replies::add),
                        new FabricMember(core, guid, layers, queues::deliver),
                        queues,
                        agentPoller);
    }

    /**
     * Opens the ports, installs the routes and starts forwarding.
     *
     * @throws IOException with a message for the user that names the port or CPU at fault
     */
    public static Pipeline start(SwitchConfig config) throws IOException {
        List<Poller> pollers = new ArrayList<>();
        Pipeline pipeline;
        try {
            while (pollers.size() < config.threadCount()) {
                pollers.add(new Poller());
            }
            pipeline = new Pipeline(config, pollers);
        } catch (IOException failure) {
            pollers.forEach(Poller::close);
            throw failure;
        }
        try {
            pipeline.changePorts(
                    PortChange.prepare(pipeline.table, config),
                    config,
                    Route.byDestination(config.routes()));
            pipeline.startThreads(config);
            return pipeline;
        } catch (IOException failure) {
            pipeline.close();
            throw failure;
        }
    }

    @Override
    public synchronized Change prepare(
            SwitchConfig wanted, Map<Destination, List<Route>> routeChanges) throws IOException {
        if (!isRunning) {
            throw new IOException("the switch is stopping");
        }
        PortChange ports = isInForce(wanted) ? null : PortChange.prepare(table, wanted);
        return new Change() {
            @Override
            public List<String> apply() {
                synchronized (Pipeline.this) {
                    if (ports == null) {
                        updateRoutes(routeChanges);
                    } else if (isRunning) {
                        return changePorts(ports, wanted, routeChanges);
                    }
                    return List.of();
                }
            }

            @Override
            public void close() {
                if (ports != null) {
                    ports.abandon();
                }
            }
        };
    }

    @Override
    public List<PortStatus> ports() {
        return table.entries().stream().map(PortEntry::status).toList();
    }

    @Override
    public OptionalInt portNumber(String name) {
        PortEntry entry = table.find(name);
        return entry == null ? OptionalInt.empty() : OptionalInt.of(entry.port().index());
    }

    @Override
    public DrainState drainState(String name) {
        PortEntry entry = table.find(name);
        return entry == null ? DrainState.NONE : entry.port().drainState();
    }

    @Override
    public <T> T withAgent(AgentTask<T> task) {
        return agent.call(task);
    }

    @Override
    public <T> T withTracer(Function<Tracer, T> task) {
        return agent.call((_, _) -> task.apply(core.tracer(layers::isManaged)));
    }

    @Override
    public Observatory observatory() {
        return core.observatory();
    }

    @Override
    public OptionalInt cna() {
        int cna = core.cna();
        return cna == SwitchSettings.NO_CNA ? OptionalInt.empty() : OptionalInt.of(cna);
    }

    @Override
    public List<Route> managedRoutes() {
        return ManagedRouteList.of(layers, core);
    }

    @Override
    public MessageQueues messageQueues() {
        return queues;
    }

    @Override
    public ReplyLog replies() {
        return replies;
    }

    @Override
    public List<PipelineStatus> pipelines() {
        return threads.stream().map(ForwardingThread::status).toList();
    }

    @Override
    public long forwardingAllocatedBytes() {
        return threads.stream().mapToLong(ForwardingThread::allocatedBytes).sum();
    }

    @Override
    public boolean isForwarding() {
        return threads.stream().allMatch(ForwardingThread::isForwarding);
    }

    @Override
    public boolean answersWithin(Duration limit) {
        long deadlineNs = System.nanoTime() + limit.toNanos();
        return threads.stream().allMatch(thread -> thread.answersBy(deadlineNs));
    }

    @Override
    public synchronized void close() {
        watcher.close();
        if (isRunning) {
            drain(table.entries()).forEach(LOG::warn);
            isRunning = false;
        }
        agent.stop();
        threads.forEach(ForwardingThread::stop);
        table.entries().stream()
                .map(PortEntry::open)
                .filter(Objects::nonNull)
                .forEach(OpenPort::close);
        pollers.forEach(Poller::close);
        agentPoller.close();
    }

    private boolean isInForce(SwitchConfig wanted) {
        return wanted.cna().equals(settings.cna())
                && wanted.queueTimeout().equals(settings.queueTimeout())
                && wanted.isAdaptive() == settings.isAdaptive()
                && wanted.spin() == settings.spin()
                && wanted.ports().equals(settings.ports());
    }

    private List<String> changePorts(
            PortChange ports, SwitchConfig wanted, Map<Destination, List<Route>> routeChanges) {
        ports.begin();
        updateRoutes(routeChanges);
        List<String> warnings = new ArrayList<>(drain(ports.leaving()));
        warnings.addAll(ports.finish());
        settings = wanted.withRoutes(List.of());
        return warnings;
    }

    private void updateRoutes(Map<Destination, List<Route>> changes) {
        if (!changes.isEmpty()) {
            layers.setStatics(routeCompiler.apply(layers.statics(), changes));
        }
    }

    /** Returns a warning for each port that ran out of time. */
    private List<String> drain(List<PortEntry> entries) {
        if (entries.isEmpty()) {
            return List.of();
        }
        List<SwitchPort> ports = entries.stream().map(PortEntry::port).toList();
        var departure = new Departure(core, ports, this::atStandstill);
        long startNs = System.nanoTime();
        while (!departure.advance(System.nanoTime() - startNs)) {
            LockSupport.parkNanos(LOOK_INTERVAL_NS);
        }
        long seconds = Duration.ofNanos(Departure.LIMIT_NS).toSeconds();
        return departure.unfinished().stream()
                .map(
                        port ->
                                "port %s did not drain in %d s; what it still had to deliver is lost"
                                        .formatted(port.name(), seconds))
                .toList();
    }

    /** The task runs on the agent's thread, which therefore stands still too. */
    private void atStandstill(Runnable task) {
        if (!isRunning) {
            task.run();
            return;
        }
        agent.call(
                (_, _) -> {
                    var resume = new CompletableFuture<Boolean>();
                    try {
                        threads.stream()
                                .map(thread -> thread.pauseUntil(resume))
                                .toList()
                                .forEach(CompletableFuture::join);
                        agent.takeFrames(); // Their ports' numbers may be about to change hands.
                        task.run();
                    } finally {
                        resume.complete(true);
                    }
                    return true;
                });
    }

    private void wake(int thread) {
        (thread == Switch.LOCAL_NODE ? agentPoller : pollers.get(thread)).wake();
    }

    private synchronized void startThreads(SwitchConfig config) throws IOException {
        var arrival = new Arrival(core, this::atStandstill);
        if (cycles.size() > 1) {
            HeapAlignment.warnUnlessByCacheLine();
        }
        for (int thread = 0; thread < cycles.size(); thread++) {
            OptionalInt cpu =
                    config.cpus().isEmpty()
                            ? OptionalInt.empty()
                            : OptionalInt.of(config.cpus().get(thread));
            threads.add(ForwardingThread.start("forwarding-" + thread, cpu, cycles.get(thread)));
        }
        agent.start();
        watcher.start();
        isRunning = true;
        Thread.ofPlatform().name("arrival").daemon().start(() -> await(arrival));
    }

    private void await(Arrival arrival) {
        long startNs = System.nanoTime();
        while (!isOver(arrival, System.nanoTime() - startNs)) {
            LockSupport.parkNanos(10 * LOOK_INTERVAL_NS);
        }
    }

    private synchronized boolean isOver(Arrival arrival, long elapsedNs) {
        return !isRunning || arrival.advance(elapsedNs);
    }
}
