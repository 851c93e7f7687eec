package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.forwarding.FabricMember;
import io.ubswitch.forwarding.ManagedSwitch;
import io.ubswitch.forwarding.RouteLayers;
import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.management.SwitchAgent;
import io.ubswitch.management.message.Guid;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.ReceiveBatch;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;

/**
 * A switch with no thread of its own, so that one thread can run many. It has a daemon's ports and
 * routes, and answers fabric managers, pings and traces.
 */
public final class GuestSwitch implements AutoCloseable {
    /** At a daemon's pace, a few hundred idle links would keep the thread busy. */
    private static final long KEEP_ALIVE_NS = 500_000_000;

    private final Switch core;
    private final Shard shard;
    private final PortTable table;
    private final FabricMember member;
    private final SwitchAgent agent;
    private final List<Carrier> carriers;
    private boolean isWoken;

    /** Every port must be enabled. */
    public GuestSwitch(SwitchConfig config) throws IOException {
        var memory = new LazyMemory();
        core = new Switch(SwitchSettings.blank(config.name(), 1), memory, _ -> isWoken = true);
        shard = core.shards().getFirst();
        Guid guid = Guid.ofSwitch(config.name());
        var compiler = new PortCompiler(guid, link -> link.withKeepAliveNs(KEEP_ALIVE_NS), memory);
        table = new PortTable(core, compiler, List.of(), Runnable::run, memory);
        var layers = new RouteLayers(core);
        member = new FabricMember(core, guid, layers, _ -> {});
        agent = new SwitchAgent(new ManagedSwitch(core, _ -> false), new SecureRandom(), _ -> {});
        PortChange.prepare(table, config).begin();
        carriers =
                table.entries().stream()
                        .map(entry -> Objects.requireNonNull(entry.open()).carrier())
                        .toList();
        layers.setStatics(
                new RouteCompiler(table::numberOf)
                        .apply(layers.statics(), Route.byDestination(config.routes())));
    }

    /** By port number. */
    public List<Carrier> carriers() {
        return carriers;
    }

    /** Any thread may ask. */
    public List<PortStatus> ports() {
        return table.entries().stream().map(PortEntry::status).toList();
    }

    /**
     * Takes on a config that differs only in what leaves the links up, such as rates and faults.
     */
    public void adjust(SwitchConfig config) throws IOException {
        PortChange.prepare(table, config).begin();
    }

    /** Forwards what waits at a port's carrier. Call {@link #run} afterwards. */
    public void receive(int port, ReceiveBatch batch, long nowNs) {
        shard.advanceTo(nowNs);
        if (carriers.get(port).receive(batch, core.port(port).link()) > 0) {
            shard.forwardFrom(core.port(port));
        }
    }

    /** Runs the timers and the agents, and returns when that is needed next. */
    public long run(long nowNs) {
        isWoken = false;
        shard.advanceTo(nowNs);
        shard.doWork();
        core.localNode()
                .poll(
                        (port, buffer, offset, length) -> {
                            MemorySegment frame = buffer.asSlice(offset, length);
                            if (!member.onFrame(port, frame, nowNs)) {
                                agent.onFrame(port, frame, nowNs);
                            }
                        });
        long agentDeadlineNs = member.poll(nowNs);
        return isWoken ? nowNs : Math.min(agentDeadlineNs, shard.nextDeadlineNs());
    }

    @Override
    public void close() {
        table.entries().stream()
                .map(PortEntry::open)
                .filter(Objects::nonNull)
                .forEach(OpenPort::close);
    }
}
