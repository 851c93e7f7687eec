package io.ubswitch.daemon;

import io.ubswitch.config.Destination;
import io.ubswitch.config.PortType;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.commit.Commits;
import io.ubswitch.daemon.commit.ConfigFile;
import io.ubswitch.daemon.commit.Resumption;
import io.ubswitch.daemon.commit.Startup;
import io.ubswitch.daemon.control.Commands;
import io.ubswitch.daemon.dataplane.Dataplane;
import io.ubswitch.daemon.dataplane.MessageQueues;
import io.ubswitch.daemon.dataplane.ReplyLog;
import io.ubswitch.daemon.inspect.Inspection;
import io.ubswitch.daemon.journal.Journal;
import io.ubswitch.daemon.status.PipelineStatus;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.deploy.fuzz.SocketlessSwitch;
import io.ubswitch.forwarding.DrainState;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.Tracer;
import io.ubswitch.forwarding.observe.Observatory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** The daemon's commands, on a switch that opens no socket and takes no change. */
public final class SocketlessDaemon implements Dataplane {
    public final Commands commands;
    public final Commits commits;

    private final SocketlessSwitch node =
            new SocketlessSwitch(
                    "sw1",
                    0x100,
                    SocketlessSwitch.Kind.RAW,
                    SocketlessSwitch.Kind.UNTRUSTED,
                    SocketlessSwitch.Kind.TUN);
    private final ReplyLog replies = new ReplyLog();
    private final Inspection inspection;

    public SocketlessDaemon(SwitchConfig config, Path stateDir) throws IOException {
        var startup = new Startup(config, Optional.empty(), List.of());
        commits = new Commits(new Resumption(Journal.open(stateDir), startup), this, List.of());
        observatory().open(() -> 0, Arena.ofAuto());
        inspection = new Inspection(this, _ -> {});
        commands =
                Daemon.commands(
                        commits,
                        new ConfigFile(Optional.empty(), commits, List.of()),
                        inspection,
                        this);
    }

    @Override
    public Change prepare(SwitchConfig wanted, Map<Destination, List<Route>> routeChanges) {
        return new Change() {
            @Override
            public List<String> apply() {
                throw new AssertionError("a dry run was applied");
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public List<PortStatus> ports() {
        return node.core.ports().stream()
                .map(
                        port ->
                                new PortStatus(
                                        port.name(),
                                        PortType.RAW,
                                        true,
                                        0,
                                        0,
                                        0,
                                        0,
                                        0,
                                        0,
                                        0,
                                        Map.of(),
                                        0,
                                        Map.of(),
                                        0,
                                        0,
                                        0,
                                        0,
                                        Map.of(),
                                        Optional.empty(),
                                        List.of()))
                .toList();
    }

    @Override
    public OptionalInt portNumber(String name) {
        return node.core.ports().stream()
                .filter(port -> port.name().equals(name))
                .mapToInt(SwitchPort::index)
                .findFirst();
    }

    @Override
    public DrainState drainState(String name) {
        return DrainState.NONE;
    }

    @Override
    public <T> T withAgent(AgentTask<T> task) {
        return task.run(node.agent, 0);
    }

    @Override
    public <T> T withTracer(Function<Tracer, T> task) {
        return task.apply(node.core.tracer(_ -> false));
    }

    @Override
    public Observatory observatory() {
        return node.core.observatory();
    }

    @Override
    public OptionalInt cna() {
        return OptionalInt.of(node.core.cna());
    }

    @Override
    public List<Route> managedRoutes() {
        return List.of();
    }

    @Override
    public MessageQueues messageQueues() {
        return new MessageQueues(() -> {});
    }

    @Override
    public ReplyLog replies() {
        return replies;
    }

    @Override
    public List<PipelineStatus> pipelines() {
        return List.of();
    }

    @Override
    public long forwardingAllocatedBytes() {
        return 0;
    }

    @Override
    public boolean isForwarding() {
        return true;
    }

    @Override
    public boolean answersWithin(Duration limit) {
        return true;
    }

    @Override
    public void close() {
        inspection.close();
        commits.close();
        node.close();
    }
}
