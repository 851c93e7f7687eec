package io.ubswitch.forwarding;

import static io.ubswitch.link.LinkSettings.MAX_LANES;

import java.util.function.IntConsumer;

/**
 * Gives a frame's credit back to the port it came in by, when it leaves the switch or is dropped.
 * Credit for another shard's port is added up and posted once for each batch.
 */
final class CreditReturns implements CreditMailbox.Collector {
    private final int ownShard;
    private final Agenda agenda;
    private final IntConsumer wakeShard;
    private SwitchPort[] ports = {};
    private int[] shardByPort = {};
    private CreditMailbox[] mailboxByShard = {};
    private int[] owed = {};
    private int[] owedKeys = {};
    private int owedCount;

    CreditReturns(int ownShard, Agenda agenda, IntConsumer wakeShard) {
        this.ownShard = ownShard;
        this.agenda = agenda;
        this.wakeShard = wakeShard;
    }

    /** All that was owed must have been posted. */
    void refit(SharedState shared) {
        ports = shared.ports;
        shardByPort = shared.shardByPort;
        mailboxByShard = shared.mailboxes;
        owed = new int[ports.length * MAX_LANES];
        owedKeys = new int[owed.length];
    }

    void giveBack(int origin) {
        int credit = Origin.credit(origin);
        if (credit == 0) {
            return;
        }
        int port = Origin.port(origin);
        if (shardByPort[port] == ownShard) {
            release(port, Origin.lane(origin), credit);
            return;
        }
        int key = port * MAX_LANES + Origin.lane(origin);
        if (owed[key] == 0) {
            owedKeys[owedCount++] = key;
        }
        owed[key] += credit;
    }

    @Override
    public void release(int port, int lane, int credit) {
        ports[port].release(lane, credit);
        agenda.activate(port);
    }

    void collectFromOtherShards() {
        mailboxByShard[ownShard].collect(this);
    }

    void postToOtherShards() {
        while (owedCount > 0) {
            int key = owedKeys[--owedCount];
            int shard = shardByPort[key / MAX_LANES];
            mailboxByShard[shard].post(key / MAX_LANES, key % MAX_LANES, owed[key]);
            owed[key] = 0;
            wakeShard.accept(shard);
        }
    }
}
