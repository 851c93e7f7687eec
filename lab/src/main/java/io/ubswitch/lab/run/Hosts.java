package io.ubswitch.lab.run;

import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Task;
import java.util.BitSet;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Which hosts need a switch of their own. An endpoint has no routes and passes nothing on: it takes
 * its ports to be alike. Any other host is an endpoint behind a small switch, which owns the host's
 * links.
 */
public final class Hosts {
    private Hosts() {}

    public static BitSet withOwnSwitch(Plan plan, Tables tables) {
        Topology topology = tables.topology();
        boolean hasCuts =
                plan.events().stream().anyMatch(event -> event.kind() == LinkEvent.Kind.CUT);
        int[] linkCounts =
                topology.nodes().map(node -> (int) topology.linkedPorts(node).count()).toArray();
        var hosts = new BitSet();
        topology.nodes()
                .filter(node -> topology.isHost(node) && linkCounts[node] != 1)
                .filter(
                        node ->
                                topology.relays(node)
                                        || hasCuts
                                        || linkCounts[node] == 0
                                        || linkCounts[node] > NetworkSettings.MAX_PORTS)
                .forEach(hosts::set);
        BiConsumer<Integer, Integer> requireAlike =
                (host, peer) -> {
                    Choice choice = tables.choice(host, peer);
                    if (IntStream.range(0, choice.count())
                                    .filter(index -> !choice.isDetour(index))
                                    .count()
                            < linkCounts[host]) {
                        hosts.set(host);
                    }
                };
        for (Task task : plan.tasks()) {
            requireAlike.accept(task.source(), task.destination());
            requireAlike.accept(task.destination(), task.source());
        }
        return hosts;
    }
}
