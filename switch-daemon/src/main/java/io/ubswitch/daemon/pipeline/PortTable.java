package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.FaultConfig;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.forwarding.PortSettings;
import io.ubswitch.forwarding.Standstill;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchChange;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.fault.FaultSettings;
import io.ubswitch.link.IpLink;
import java.lang.foreign.SegmentAllocator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ports and settings in force, kept in step with the core and the duty cycles. One thread at a
 * time changes it, and any may read it.
 */
final class PortTable {
    private final Switch core;
    private final List<Cycle> cycles;
    private final Standstill standstill;
    private final SegmentAllocator memory;
    private final PortCompiler compiler;
    private volatile Map<String, PortEntry> byName = Map.of();

    PortTable(
            Switch core,
            PortCompiler compiler,
            List<Cycle> cycles,
            Standstill standstill,
            SegmentAllocator memory) {
        this.core = core;
        this.cycles = cycles;
        this.standstill = standstill;
        this.memory = memory;
        this.compiler = compiler;
    }

    /** In the order of the config. */
    List<PortEntry> entries() {
        return List.copyOf(byName.values());
    }

    @Nullable PortEntry find(String name) {
        return byName.get(name);
    }

    int numberOf(String name) {
        return Objects.requireNonNull(find(name), name).port().index();
    }

    /**
     * Makes the links and reserves the memory for these ports, and returns the step that puts them
     * in force. What the other ports held open is then the caller's to close.
     */
    Runnable prepare(SwitchConfig config, List<PortPlan> plans) {
        SwitchChange change =
                core.prepare(
                        new SwitchSettings(
                                core.settings().name(),
                                config.cna().orElse(SwitchSettings.NO_CNA),
                                config.queueTimeout()
                                        .map(Duration::toNanos)
                                        .orElse(SwitchSettings.NO_TIMEOUT),
                                config.isAdaptive(),
                                core.shards().size(),
                                compile(plans)));
        return () ->
                standstill.run(
                        () -> {
                            change.apply();
                            adopt(plans);
                            List<PortEntry> entries = entries();
                            cycles.forEach(cycle -> cycle.rewire(entries, config.spin()));
                        });
    }

    private List<PortSettings> compile(List<PortPlan> plans) {
        int highest = plans.stream().mapToInt(PortPlan::number).max().orElse(-1);
        int count = Math.max(core.ports().size(), highest + 1);
        List<PortSettings> ports = new ArrayList<>(Collections.nCopies(count, PortSettings.VACANT));
        plans.forEach(plan -> ports.set(plan.number(), compiler.settings(plan)));
        return ports;
    }

    private void adopt(List<PortPlan> plans) {
        Map<String, PortEntry> next = new LinkedHashMap<>();
        for (PortPlan plan : plans) {
            SwitchPort port = core.port(plan.number());
            PortEntry old = find(port.name());
            // Setting the same faults again would restart their random sequence.
            if (old == null
                    || !old.config().faults().equals(plan.config().faults())
                    || !Objects.equals(old.open(), plan.open())) {
                inject(port, plan.config().faults());
            }
            if (port.link() instanceof IpLink link) {
                link.stampWith(PortCompiler.stamp(plan.config()));
            }
            next.put(port.name(), new PortEntry(plan.config(), plan.open(), port));
        }
        byName = next;
    }

    private void inject(SwitchPort port, FaultConfig faults) {
        FaultSettings settings = PortCompiler.faults(faults);
        port.inject(
                faults.isUnderLink() ? FaultSettings.NONE : settings,
                faults.isUnderLink() ? settings : FaultSettings.NONE,
                memory);
    }
}
