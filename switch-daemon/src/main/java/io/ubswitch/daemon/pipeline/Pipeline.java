package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.Destination;
import io.ubswitch.config.FaultConfig;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.Dataplane;
import io.ubswitch.daemon.PortStatus;
import io.ubswitch.daemon.ReplyLog;
import io.ubswitch.forwarding.ManagedSwitch;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.fault.FaultSettings;
import io.ubswitch.management.SwitchAgent;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.Poller;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** A running switch: its open ports, and one forwarding thread for each shard. */
public final class Pipeline implements Dataplane {
    private final List<OpenPort> openPorts;
    private final List<Poller> pollers;
    private final LazyMemory memory = new LazyMemory();
    private final Switch core;
    private final RouteCompiler routeCompiler;
    private final List<ForwardingThread> threads = new ArrayList<>();
    private final PortWatcher watcher;
    private final ReplyLog replies = new ReplyLog();
    private final Poller agentPoller;
    private final AgentThread agent;

    private Pipeline(SwitchConfig config, List<OpenPort> openPorts, List<Poller> pollers)
            throws IOException {
        this.openPorts = openPorts;
        this.pollers = pollers;
        var portCompiler = new PortCompiler(config.name(), memory);
        var settings =
                new SwitchSettings(
                        config.name(),
                        config.cna().orElse(SwitchSettings.NO_CNA),
                        config.queueTimeout()
                                .map(Duration::toNanos)
                                .orElse(SwitchSettings.NO_TIMEOUT),
                        config.isAdaptive(),
                        pollers.size(),
                        IntStream.range(0, openPorts.size())
                                .mapToObj(
                                        index -> portCompiler.settings(openPorts.get(index), index))
                                .toList());
        core = new Switch(settings, memory, this::wake);
        routeCompiler = new RouteCompiler(config.portNames());
        watcher = new PortWatcher(openPorts, core.ports());
        var node = new ManagedSwitch(core, port -> config.ports().get(port).type().hasDevice());
        agentPoller = new Poller();
        agent =
                new AgentThread(
                        core.localNode(),
                        new SwitchAgent(node, new SecureRandom(), replies::add),
                        agentPoller);
    }

    /**
     * Opens the ports, installs the routes and starts forwarding.
     *
     * @throws IOException with a message for the user that names the port or CPU at fault
     */
    public static Pipeline start(SwitchConfig config) throws IOException {
        List<OpenPort> openPorts = new ArrayList<>();
        List<Poller> pollers = new ArrayList<>();
        Pipeline pipeline;
        try {
            for (PortConfig port : config.ports()) {
                openPorts.add(OpenPort.open(port));
            }
            while (pollers.size() < Math.max(1, config.cpus().size())) {
                pollers.add(new Poller());
            }
            pipeline = new Pipeline(config, openPorts, pollers);
        } catch (IOException failure) {
            openPorts.forEach(OpenPort::close);
            pollers.forEach(Poller::close);
            throw failure;
        }
        try {
            pipeline.updateRoutes(Route.byDestination(config.routes()));
            for (int port = 0; port < openPorts.size(); port++) {
                pipeline.injectFaults(port, config.ports().get(port).faults());
            }
            pipeline.startThreads(config);
            return pipeline;
        } catch (IOException failure) {
            pipeline.close();
            throw failure;
        }
    }

    @Override
    public Change prepare(SwitchConfig wanted, Map<Destination, List<Route>> routeChanges)
            throws IOException {
        if (!wanted.portNames().equals(core.ports().stream().map(SwitchPort::name).toList())) {
            throw new IOException("ports cannot be added or removed while the switch runs");
        }
        return new Change() {
            @Override
            public void apply() {
                updateRoutes(routeChanges);
                for (int port = 0; port < openPorts.size(); port++) {
                    injectFaults(port, wanted.ports().get(port).faults());
                }
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public boolean answersWithin(Duration limit) {
        long deadlineNs = System.nanoTime() + limit.toNanos();
        return threads.stream().allMatch(thread -> thread.answersBy(deadlineNs));
    }

    @Override
    public void updateRoutes(Map<Destination, List<Route>> changes) {
        core.publish(routeCompiler.apply(core.routes(), changes));
    }

    @Override
    public void injectFaults(int port, FaultConfig faults) {
        FaultSettings settings = PortCompiler.faults(faults);
        core.ports()
                .get(port)
                .inject(
                        faults.isUnderLink() ? FaultSettings.NONE : settings,
                        faults.isUnderLink() ? settings : FaultSettings.NONE,
                        memory);
    }

    @Override
    public List<PortStatus> ports() {
        return core.ports().stream().map(port -> openPorts.get(port.index()).status(port)).toList();
    }

    @Override
    public <T> T withAgent(AgentTask<T> task) {
        return agent.call(task);
    }

    @Override
    public ReplyLog replies() {
        return replies;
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
    public void close() {
        watcher.close();
        agent.stop();
        threads.forEach(ForwardingThread::stop);
        openPorts.forEach(OpenPort::close);
        pollers.forEach(Poller::close);
        agentPoller.close();
    }

    private void wake(int shard) {
        (shard == Switch.LOCAL_NODE ? agentPoller : pollers.get(shard)).wake();
    }

    private void startThreads(SwitchConfig config) throws IOException {
        for (int shard = 0; shard < pollers.size(); shard++) {
            OptionalInt cpu =
                    config.cpus().isEmpty()
                            ? OptionalInt.empty()
                            : OptionalInt.of(config.cpus().get(shard));
            var cycle =
                    new DutyCycle(
                            core.shards().get(shard), openPorts, pollers.get(shard), config.spin());
            threads.add(ForwardingThread.start("forwarding-" + shard, cpu, cycle));
        }
        agent.start();
        watcher.start();
    }
}
