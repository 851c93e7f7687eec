package io.ubswitch.forwarding;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.link.Link;
import io.ubswitch.management.Reply;
import io.ubswitch.management.SwitchAgent;
import java.lang.foreign.Arena;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A switch of a {@link Fabric}, with a host or another switch on each port. */
final class Bench {
    static final long MS = 1_000_000;
    static final int OWN_CNA = 0x000100;
    static final QueueSettings QUEUES = paced(QueueSettings.UNPACED);

    final Fabric fabric;
    final int index;
    final Random random;
    final List<Host> hosts = new ArrayList<>();
    long queueTimeoutNs = 500 * MS;
    boolean isAdaptive;
    int shardCount = 1;
    boolean hasLookupThreads;
    SegmentAllocator memory = Arena.ofAuto();
    Switch core;
    SwitchAgent agent;
    final List<Reply> replies = new ArrayList<>();
    private final List<SwitchPort> removed = new ArrayList<>();

    Bench(Fabric fabric) {
        this.fabric = fabric;
        index = fabric.switches.size();
        random = fabric.random;
        fabric.switches.add(this);
    }

    Bench(long seed) {
        this(new Fabric(seed));
    }

    Bench() {
        this(1);
    }

    static QueueSettings paced(long bitsPerSecond) {
        return paced(bitsPerSecond, List.of(), Map.of());
    }

    static QueueSettings paced(long rate, List<Integer> priority, Map<Integer, Integer> weights) {
        return new QueueSettings(
                256 * 1024, priority, weights, new MarkSettings(4096, 32 * 1024, false), rate);
    }

    Host rawHost() {
        return add(false);
    }

    Host udpHost() {
        return add(true);
    }

    /** Joins two switches, and returns this one's end. */
    Host trunkTo(Bench other) {
        Host near = udpHost();
        near.joinTo(other.udpHost());
        return near;
    }

    void start() {
        fabric.start();
    }

    void startAgent() {
        agent = new SwitchAgent(new ManagedSwitch(core, _ -> false), random, replies::add);
    }

    void run(long durationNs) {
        fabric.run(durationNs);
    }

    /** Makes the switch, and routes each host's CNA to it. */
    void assemble() {
        var settings = settings(hosts.stream().map(Host::portSettings).toList());
        removed.clear();
        core = new Switch(settings, hasLookupThreads, memory, _ -> fabric.isWoken = true);
        hosts.forEach(host -> route(Prefix.cna(host.cna(), 24), host));
    }

    /** Changes or adds one port of the running switch, and takes up this bench's fields. */
    void setPort(int number, PortSettings port) {
        List<PortSettings> ports = new ArrayList<>(core.settings().ports());
        if (number == ports.size()) {
            ports.add(port);
        } else if (!ports.set(number, port).name().equals(port.name())) {
            removed.add(core.port(number));
        }
        core.shards().forEach(shard -> shard.advanceTo(fabric.nowNs));
        core.prepare(settings(ports)).apply();
    }

    void route(Prefix prefix, Host... via) {
        route(prefix, Arrays.stream(via).map(host -> new Paths.Path(host.index, 1, 1)).toList());
    }

    void route(Prefix prefix, Map<Host, Integer> costs) {
        route(
                prefix,
                costs.keySet().stream()
                        .map(host -> new Paths.Path(host.index, costs.get(host), 1))
                        .toList());
    }

    void route(Prefix prefix, List<Paths.Path> paths) {
        core.publish(core.routes().with(prefix, paths.isEmpty() ? null : new Paths(paths)));
    }

    /** Runs the hosts and the shards once, and returns their next deadline. */
    long step() {
        long nextNs = Link.NO_DEADLINE;
        for (Host host : hosts) {
            nextNs = Math.min(nextNs, host.step());
        }
        core.lookupStages().forEach(LookupStage::doWork);
        for (Shard shard : core.shards()) {
            nextNs = Math.min(nextNs, step(shard));
        }
        if (agent != null) {
            core.localNode()
                    .poll(
                            (port, buffer, at, length) ->
                                    agent.onFrame(port, buffer.asSlice(at, length), fabric.nowNs));
        }
        return nextNs;
    }

    long total(PortCounter counter) {
        return Stream.concat(core.ports().stream(), removed.stream())
                .mapToLong(port -> port.counters().get(counter))
                .sum();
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
        for (DropReason reason : DropReason.values()) {
            dropped += removed.stream().mapToLong(port -> port.drops().get(reason)).sum();
        }
        assertThat(total(PortCounter.RX_FRAMES) + total(PortCounter.ORIGINATED_FRAMES))
                .isEqualTo(
                        total(PortCounter.TX_FRAMES) + total(PortCounter.LOCAL_FRAMES) + dropped);
        assertThat(total(PortCounter.QUEUED_BYTES)).isZero();
        assertThat(core.shards()).allMatch(shard -> shard.pages().pagesInUse() == 0);
        hosts.forEach(Host::assertAllCreditIsBack);
    }

    private SwitchSettings settings(List<PortSettings> ports) {
        return new SwitchSettings(
                "sw" + index, OWN_CNA + index, queueTimeoutNs, isAdaptive, shardCount, ports);
    }

    private Host add(boolean isReliable) {
        var host = new Host(this, hosts.size(), isReliable);
        hosts.add(host);
        return host;
    }

    private long step(Shard shard) {
        shard.advanceTo(fabric.nowNs);
        for (SwitchPort port : shard.ports()) {
            if (shard.canReceive() && hosts.get(port.index()).toSwitch.deliverTo(port.link()) > 0) {
                shard.forwardFrom(port);
            }
        }
        shard.doWork();
        return shard.nextDeadlineNs();
    }
}
