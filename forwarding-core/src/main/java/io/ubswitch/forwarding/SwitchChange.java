package io.ubswitch.forwarding;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * New settings for a running switch, with the links and the memory that they need. Making one
 * disturbs nothing, and one that is not wanted is simply dropped. See {@link Switch#prepare}.
 */
public final class SwitchChange {
    private final Switch core;
    private final SharedState shared;
    private final SwitchSettings before;
    private final SwitchSettings after;
    private final SwitchPort[] ports;
    private final List<SwitchPort> losingLinks = new ArrayList<>();
    private final List<Runnable> steps = new ArrayList<>();

    SwitchChange(Switch core, SharedState shared, SwitchSettings after) {
        this.core = core;
        this.shared = shared;
        this.after = after;
        before = shared.settings;
        if (after.shardCount() != before.shardCount()
                || after.ports().size() < before.ports().size()) {
            throw new IllegalArgumentException(
                    "the shards are fixed, and a removed port leaves its number vacant");
        }
        ports = Arrays.copyOf(shared.ports, after.ports().size());
        List<Shard> shards = core.shards();
        for (int index = 0; index < ports.length; index++) {
            preparePort(index, shards.get(after.shardOf(index)));
        }
        shards.forEach(shard -> steps.add(shard.reserveFor(after)));
    }

    /**
     * Puts the change in force; call it at a {@link Standstill}. What still waits for a link that
     * closes is routed again or dropped, so let a {@link Departure} come first.
     */
    public void apply() {
        if (!shared.settings.equals(before)) {
            throw new IllegalStateException("the switch has changed since this was prepared");
        }
        core.settle();
        losingLinks.forEach(SwitchPort::closeLink);
        core.settle();
        shared.refit(after, ports);
        core.refit();
        steps.forEach(Runnable::run);
    }

    private void preparePort(int index, Shard shard) {
        PortSettings wanted = after.ports().get(index);
        SwitchPort old = index < shared.ports.length ? shared.ports[index] : null;
        boolean isSamePort = old != null && old.name().equals(wanted.name());
        boolean isSameLink =
                old != null && isSamePort && old.settings().sink().equals(wanted.sink());
        if (old != null && !isSameLink) {
            losingLinks.add(old);
        }
        if (!isSamePort) {
            OrphanedCredit credit = old == null ? new OrphanedCredit() : old.orphanedCredit();
            ports[index] = new SwitchPort(index, wanted, shard, shared.states, credit);
        }
        SwitchPort port = ports[index];
        if (!isSameLink) {
            steps.add(port.prepareLink(wanted));
        }
        steps.add(() -> port.configure(wanted, after.queueTimeoutNs()));
    }
}
