package io.ubswitch.lab.sim;

import static io.ubswitch.lab.sim.Simulation.MS;
import static java.util.Objects.requireNonNull;

import io.ubswitch.forwarding.PortSettings;
import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.link.Link;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A switch of one shard. Its routes outlast a restart, as a daemon's do. */
public final class SimSwitch extends Device {
    private static final long QUEUE_TIMEOUT_NS = 500 * MS;

    private final QueueSettings queues;
    private final boolean isAdaptive;
    private RouteTable routes = RouteTable.EMPTY;
    private @Nullable Shard shard;
    private List<SwitchPort> ports = List.of();

    public SimSwitch(Simulation simulation, String name, QueueSettings queues, boolean isAdaptive) {
        super(simulation, name);
        this.queues = queues;
        this.isAdaptive = isAdaptive;
    }

    /** Adds a route, which is in force from the next start. */
    public void route(Prefix prefix, Paths paths) {
        routes = routes.with(prefix, paths);
    }

    /** The ports of the present life. */
    public List<SwitchPort> ports() {
        return ports;
    }

    @Override
    public void start() {
        List<PortSettings> settings = new ArrayList<>();
        for (Cable.End end : ends) {
            settings.add(
                    new PortSettings(
                            "p" + end.port,
                            end,
                            end::newLink,
                            end.grantedBytes(),
                            PortPolicy.OPEN,
                            queues));
        }
        var core =
                new Switch(
                        new SwitchSettings(
                                toString(),
                                SwitchSettings.NO_CNA,
                                QUEUE_TIMEOUT_NS,
                                isAdaptive,
                                1,
                                settings),
                        simulation.memory(),
                        _ -> {});
        core.publish(routes);
        shard = core.shards().getFirst();
        ports = core.ports();
        wake();
    }

    @Override
    public void kill() {
        shard = null;
        ports = List.of();
    }

    @Override
    public boolean isRunning() {
        return shard != null;
    }

    @Override
    public List<Link> links() {
        return ports.stream().map(SwitchPort::link).toList();
    }

    @Override
    long cycle(long nowNs) {
        Shard running = requireNonNull(shard);
        running.advanceTo(nowNs);
        for (SwitchPort port : ports) {
            if (ends.get(port.index()).incoming.deliverTo(port.link()) > 0) {
                running.forwardFrom(port);
            }
        }
        running.doWork();
        return running.nextDeadlineNs();
    }
}
