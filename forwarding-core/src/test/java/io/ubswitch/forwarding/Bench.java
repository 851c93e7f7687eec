package io.ubswitch.forwarding;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.link.Link;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A switch with a host on each port, on a clock that jumps to the next event. */
final class Bench {
    static final long MS = 1_000_000;
    static final int OWN_CNA = 0x000100;
    static final QueueSettings QUEUES =
            new QueueSettings(
                    256 * 1024, List.of(), Map.of(), 4096, 32 * 1024, QueueSettings.UNPACED);

    final Random random;
    final List<Host> hosts = new ArrayList<>();
    long queueTimeoutNs = 500 * MS;
    int shardCount = 1;
    long nowNs;
    Switch core;
    private boolean isWoken;

    Bench(long seed) {
        random = new Random(seed);
    }

    Bench() {
        this(1);
    }

    static QueueSettings paced(long bitsPerSecond) {
        return paced(bitsPerSecond, List.of(), Map.of());
    }

    static QueueSettings paced(long rate, List<Integer> priority, Map<Integer, Integer> weights) {
        return new QueueSettings(
                QUEUES.limitBytes(),
                priority,
                weights,
                QUEUES.markFromBytes(),
                QUEUES.markAllBytes(),
                rate);
    }

    Host rawHost() {
        return add(false);
    }

    Host udpHost() {
        return add(true);
    }

    /** Assembles the switch, routes each host's CNA to it, and lets the links come up. */
    void start() {
        var ports = hosts.stream().map(Host::portSettings).toList();
        var settings = new SwitchSettings("sw", OWN_CNA, queueTimeoutNs, shardCount, ports);
        core = new Switch(settings, Arena.ofAuto(), _ -> isWoken = true);
        hosts.forEach(host -> route(Prefix.cna(host.cna(), 24), host));
        run(5 * MS);
    }

    void route(Prefix prefix, Host... via) {
        Map<Host, Integer> costs = new HashMap<>();
        for (Host host : via) {
            costs.put(host, 1);
        }
        route(prefix, costs);
    }

    void route(Prefix prefix, Map<Host, Integer> costs) {
        Map<Integer, Integer> costByPort = new HashMap<>();
        costs.forEach((host, cost) -> costByPort.put(host.index, cost));
        core.publish(core.routes().with(prefix, costs.isEmpty() ? null : new Paths(costByPort)));
    }

    void run(long durationNs) {
        long endNs = nowNs + durationNs;
        while (nowNs < endNs) {
            isWoken = false;
            long nextNs = Link.NO_DEADLINE;
            for (Host host : hosts) {
                nextNs = Math.min(nextNs, host.step());
            }
            for (Shard shard : core.shards()) {
                nextNs = Math.min(nextNs, step(shard));
            }
            for (Host host : hosts) {
                nextNs = Math.min(nextNs, host.nextArrivalNs());
            }
            nowNs = Math.clamp(isWoken ? 0 : nextNs, nowNs + 1, endNs);
        }
    }

    long total(PortCounter counter) {
        return core.ports().stream().mapToLong(port -> port.counters().get(counter)).sum();
    }

    /** The reasons that are not zero, over all ports. */
    Map<DropReason, Long> drops() {
        Map<DropReason, Long> drops = new HashMap<>();
        hosts.forEach(host -> host.drops().forEach((why, n) -> drops.merge(why, n, Long::sum)));
        return drops;
    }

    /** Every frame is accounted for, and every page and credit is back. */
    void assertAtRest() {
        long dropped = drops().values().stream().mapToLong(Long::longValue).sum();
        assertThat(total(PortCounter.RX_FRAMES))
                .isEqualTo(
                        total(PortCounter.TX_FRAMES) + total(PortCounter.LOCAL_FRAMES) + dropped);
        assertThat(total(PortCounter.QUEUED_BYTES)).isZero();
        assertThat(core.shards()).allMatch(shard -> shard.pages().pagesInUse() == 0);
        hosts.forEach(Host::assertAllCreditIsBack);
    }

    private Host add(boolean isReliable) {
        var host = new Host(this, hosts.size(), isReliable);
        hosts.add(host);
        return host;
    }

    private long step(Shard shard) {
        shard.advanceTo(nowNs);
        for (SwitchPort port : shard.ports()) {
            if (shard.canReceive() && hosts.get(port.index()).toSwitch.deliverTo(port.link()) > 0) {
                shard.forwardFrom(port);
            }
        }
        shard.doWork();
        return shard.nextDeadlineNs();
    }
}
