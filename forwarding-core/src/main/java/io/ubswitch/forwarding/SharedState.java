package io.ubswitch.forwarding;

import io.ubswitch.forwarding.route.RouteTable;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** All that the shards of one switch have in common. */
final class SharedState {
    /** Filled in as the switch is assembled. */
    final SwitchPort[] ports;

    final int[] shardByPort;
    final PortStates states;
    final CreditMailbox[] mailboxes;
    final IntConsumer wake;
    volatile RouteTable routes = RouteTable.EMPTY;

    SharedState(SwitchSettings settings, IntConsumer wake) {
        this.wake = wake;
        int portCount = settings.ports().size();
        ports = new SwitchPort[portCount];
        shardByPort = new int[portCount];
        Arrays.setAll(shardByPort, settings::shardOf);
        states = new PortStates(ports);
        mailboxes = new CreditMailbox[settings.shardCount()];
        Arrays.setAll(mailboxes, shard -> new CreditMailbox(portCount, settings.portsOf(shard)));
    }
}
