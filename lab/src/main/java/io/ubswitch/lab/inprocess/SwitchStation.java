package io.ubswitch.lab.inprocess;

import static java.util.Objects.requireNonNull;

import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.fabric.routing.Tables;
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
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.sim.Simulation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A switch of one shard, or the one inside a host. It has no queue timeout, which would hide a
 * deadlock.
 */
final class SwitchStation extends Station {
    private final int node;
    private final List<Jack> jacks;
    private final Switch core;
    private final Shard shard;
    private final SwitchPort[] ports;

    SwitchStation(
            Simulation simulation, Plan plan, int node, List<Jack> jacks, QueueSettings queues) {
        super(simulation);
        this.node = node;
        this.jacks = jacks;
        List<PortSettings> settings = new ArrayList<>();
        for (Jack jack : jacks) {
            int index = settings.size();
            settings.add(
                    new PortSettings(
                            "p" + jack.port.number(),
                            jack.outgoing,
                            (sink, listener) -> jack.plugInto(this, index, sink, listener),
                            jack.grantedBytes(),
                            PortPolicy.OPEN,
                            queues));
        }
        // The name salts the choice among equal paths, so the seed changes that too.
        String name = plan.nameOf(node) + "#" + plan.settings().get(Settings.SEED);
        core =
                new Switch(
                        new SwitchSettings(
                                name,
                                SwitchSettings.NO_CNA,
                                SwitchSettings.NO_TIMEOUT,
                                plan.settings().get(Settings.ADAPTIVE),
                                1,
                                settings),
                        simulation.memory(),
                        _ -> {});
        shard = core.shards().getFirst();
        ports = core.ports().toArray(SwitchPort[]::new);
        wake();
    }

    List<SwitchPort> ports() {
        return List.of(ports);
    }

    /** Puts in force this node's routes to these hosts. */
    void install(Tables tables, int[] hosts) {
        Map<Integer, Integer> indexByNumber = new HashMap<>();
        jacks.forEach(jack -> indexByNumber.put(jack.port.number(), indexByNumber.size()));
        Map<Choice, Paths> known = new HashMap<>();
        RouteTable routes = RouteTable.EMPTY;
        for (int host : hosts) {
            Choice choice = host == node ? Choice.of(Jack.INNER) : tables.choice(node, host);
            if (!choice.isEmpty()) {
                routes =
                        routes.with(
                                Prefix.cna(Plan.cnaOf(host), 24),
                                known.computeIfAbsent(choice, _ -> pathsOf(choice, indexByNumber)));
            }
        }
        var upPorts = new BitSet();
        tables.upPorts(node).stream().mapToObj(indexByNumber::get).forEach(upPorts::set);
        core.publishUpPorts(upPorts);
        core.publish(routes);
    }

    @Override
    void receive(int port, Datagram datagram) {
        shard.advanceTo(simulation.nowNs());
        ports[port].link().onDatagram(datagram.buffer, datagram.offset, datagram.length);
        shard.forwardFrom(ports[port]);
        wakeBy(shard.nextDeadlineNs());
    }

    @Override
    void change(int port, Runnable action) {
        shard.advanceTo(simulation.nowNs());
        action.run();
        shard.forwardFrom(ports[port]);
        wake();
    }

    @Override
    protected void ring() {
        shard.advanceTo(simulation.nowNs());
        shard.doWork();
        sleepUntil(shard.nextDeadlineNs());
    }

    private void wakeBy(long deadlineTicks) {
        simulation.ringBy(this, Math.max(deadlineTicks, simulation.nowNs()));
    }

    private static Paths pathsOf(Choice choice, Map<Integer, Integer> indexByNumber) {
        return new Paths(
                IntStream.range(0, choice.count())
                        .mapToObj(
                                i ->
                                        new Paths.Path(
                                                requireNonNull(indexByNumber.get(choice.port(i))),
                                                choice.cost(i),
                                                1))
                        .toList());
    }
}
