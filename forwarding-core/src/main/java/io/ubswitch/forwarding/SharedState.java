package io.ubswitch.forwarding;

import io.ubswitch.forwarding.observe.Observatory;
import io.ubswitch.forwarding.route.RouteTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/** All that the shards of one switch have in common. All but the routes change at a standstill. */
final class SharedState {
    final PortStates states = new PortStates();
    final Observatory observatory;
    final IntConsumer wake;
    final AtomicLong portChanges = new AtomicLong();
    volatile RouteTable routes = RouteTable.EMPTY;
    volatile BitSet upPorts = new BitSet();
    volatile SwitchSettings settings;

    /** A fabric manager's, which counts if the settings have none. It may change at any time. */
    volatile int assignedCna = SwitchSettings.NO_CNA;

    /** By number. The array is replaced, never changed, so a stage may keep it until a refit. */
    volatile SwitchPort[] ports = {};

    int[] shardByPort = {};
    CreditMailbox[] mailboxes = {};

    SharedState(SwitchSettings first, IntConsumer wake) {
        this.wake = wake;
        observatory = new Observatory(first.shardCount());
        settings = first.withPorts(List.of());
    }

    int cna() {
        int configured = settings.cna();
        return configured == SwitchSettings.NO_CNA ? assignedCna : configured;
    }

    /** Has the switch's agent look at the ports again. */
    void onPortChanged() {
        portChanges.incrementAndGet();
        wake.accept(Switch.LOCAL_NODE);
    }

    /** The mailboxes must be empty. */
    void refit(SwitchSettings next, SwitchPort[] nextPorts) {
        shardByPort = new int[nextPorts.length];
        Arrays.setAll(shardByPort, next::shardOf);
        mailboxes = new CreditMailbox[next.shardCount()];
        Arrays.setAll(mailboxes, shard -> new CreditMailbox(nextPorts.length, next.portsOf(shard)));
        states.refit(nextPorts);
        settings = next;
        ports = nextPorts;
    }
}
