package io.ubswitch.endpoint.engine;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.endpoint.network.IpPlan;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.forwarding.PortSettings;
import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.SimulatedWire;
import io.ubswitch.ports.LazyMemory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** The production switch on a {@link Fabric}'s cables. */
final class SimulatedSwitch {
    private static final int FAR = 100;

    /** One port. It leads to another switch, or else to a host that has these addresses. */
    private record Plug(Cable cable, boolean sendsDown, SimulatedSwitch next, List<Integer> cnas) {
        SimulatedWire in() {
            return sendsDown ? cable.up : cable.down;
        }

        SimulatedWire out() {
            return sendsDown ? cable.down : cable.up;
        }
    }

    MarkSettings marks = new MarkSettings(32 << 10, 256 << 10, false);
    long queueTimeoutNs = 500 * Fabric.MS;

    private final String name;
    private final List<Plug> plugs = new ArrayList<>();
    private Switch core;

    SimulatedSwitch(String name) {
        this.name = name;
    }

    void attach(Cable cable, int cna, int portCna) {
        plugs.add(new Plug(cable, true, null, List.of(cna, portCna)));
    }

    void attach(Cable cable, SimulatedSwitch other) {
        plugs.add(new Plug(cable, true, other, List.of()));
        other.plugs.add(new Plug(cable, false, this, List.of()));
    }

    List<SwitchPort> ports() {
        return core.ports();
    }

    void start(BiFunction<DatagramSink, LinkListener, Link> links, long grantedBytes) {
        List<PortSettings> ports = new ArrayList<>();
        for (Plug plug : plugs) {
            long pace = plug.sendsDown ? plug.cable.bitsPerSecond : QueueSettings.UNPACED;
            var queues = new QueueSettings(2 << 20, List.of(), Map.of(), marks, pace);
            ports.add(
                    new PortSettings(
                            "p" + ports.size(),
                            plug.out(),
                            links,
                            grantedBytes,
                            PortPolicy.OPEN,
                            queues));
        }
        core =
                new Switch(
                        new SwitchSettings(name, 1, queueTimeoutNs, false, 1, ports),
                        new LazyMemory(),
                        _ -> {});
        for (SwitchPort port : core.ports()) {
            if (plugs.get(port.index()).sendsDown) {
                plugs.get(port.index()).cable.port = port;
            }
        }
    }

    void kill() {
        core = null;
    }

    void routeTo(NetworkSettings host) {
        IpPlan plan = host.ipPlan();
        route(Prefix.cna(host.cna(), 24), host.cna());
        route(Prefix.ipv4(plan.ipv4Network() | host.cna(), 32), host.cna());
        route(
                new Prefix(Prefix.Family.IPV6, plan.ipv6High(), plan.ipv6Low() | host.cna(), 128),
                host.cna());
        host.portCnas().stream()
                .filter(cna -> cna != NetworkSettings.NO_PORT_CNA)
                .forEach(cna -> route(Prefix.cna(cna, 24), cna));
    }

    /** Sends what is addressed to a CNA down this cable, whatever lies there. */
    void route(int cna, Cable cable) {
        var path = new Paths.Path(cable.port.index(), 1, 1);
        core.publish(core.routes().with(Prefix.cna(cna, 24), new Paths(List.of(path))));
    }

    void step(long nowNs, Link nowhere) {
        if (core == null) {
            plugs.forEach(plug -> plug.in().deliverTo(nowhere));
            return;
        }
        Shard shard = core.shards().getFirst();
        shard.advanceTo(nowNs);
        for (SwitchPort port : core.ports()) {
            if (shard.canReceive() && plugs.get(port.index()).in().deliverTo(port.link()) > 0) {
                shard.forwardFrom(port);
            }
        }
        shard.doWork();
    }

    long nextNs() {
        long nextNs = core == null ? NO_DEADLINE : core.shards().getFirst().nextDeadlineNs();
        for (Plug plug : plugs) {
            nextNs = Math.min(nextNs, plug.in().nextArrivalNs());
        }
        return nextNs;
    }

    private void route(Prefix prefix, int cna) {
        List<Paths.Path> paths = new ArrayList<>();
        for (int port = 0; port < plugs.size(); port++) {
            int cost = hops(plugs.get(port), cna, Set.of(this));
            if (cost < FAR) {
                paths.add(new Paths.Path(port, cost, 1));
            }
        }
        if (!paths.isEmpty()) {
            core.publish(core.routes().with(prefix, new Paths(paths)));
        }
    }

    private static int hops(Plug plug, int cna, Set<SimulatedSwitch> passed) {
        if (plug.next == null || passed.contains(plug.next)) {
            return plug.cnas.contains(cna) ? 1 : FAR;
        }
        Set<SimulatedSwitch> further = new HashSet<>(passed);
        further.add(plug.next);
        return 1
                + plug.next.plugs.stream()
                        .mapToInt(each -> hops(each, cna, further))
                        .min()
                        .orElse(FAR);
    }
}
