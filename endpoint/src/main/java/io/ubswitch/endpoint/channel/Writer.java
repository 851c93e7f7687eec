package io.ubswitch.endpoint.channel;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends a member's batches to their readers or the sequencer, and learns who has applied them. */
final class Writer {
    /** Readers answer only when probed. This is well under what the outbox seals early. */
    private static final int BATCHES_PER_PROBE = 8;

    private final Slots slots;
    private final Outbox outbox;
    private final List<Peer> peers;
    private final Pages pages;
    private final @Nullable Sequence sequence;
    private long sent;
    private long awaited;
    private long received;

    /** Without a sequence, batches go straight to their readers. */
    Writer(Slots slots, Outbox outbox, Roster roster, Pages pages, @Nullable Sequence sequence) {
        this.slots = slots;
        this.outbox = outbox;
        this.pages = pages;
        this.sequence = sequence;
        peers = roster.peers;
    }

    /** The last batch that every reader has applied. */
    long received() {
        return received;
    }

    /** Someone wants to know when this batch has been received. */
    void await(long number) {
        awaited = Math.max(awaited, number);
    }

    /** The order was cut, and what had no place in it is to be sent again. */
    void rewind() {
        if (sequence != null) {
            sent = sequence.lastOwn();
        }
    }

    /** Does all that can be done between rounds, and returns whether there was anything. */
    boolean advance() {
        long before = sent + received;
        settle();
        outbox.sealEarly();
        while (sent < outbox.sealed()) {
            send(++sent);
        }
        settle();
        return sent + received != before;
    }

    private void send(long number) {
        int slot = Outbox.slotOf(number);
        int length = outbox.lengthOf(number);
        if (sequence != null) {
            sequence.submit(slot, length);
            return;
        }
        for (int i = 0; i < peers.size(); i++) {
            Peer peer = peers.get(i);
            if (Batch.touches(slots.memory, slot, length, peer.reads)) {
                peer.owed = number;
                peer.line.lend(Kind.PUTS, slot, length);
            }
        }
        pages.apply(slot, length, true);
    }

    private void settle() {
        long placed = sequence == null ? sent : sequence.lastOwn();
        long everywhere = placed;
        for (int i = 0; i < peers.size(); i++) {
            Peer peer = peers.get(i);
            peer.owed = sequence == null ? peer.owed : placed;
            boolean needsRoom = sequence == null && sent - peer.probed >= BATCHES_PER_PROBE;
            if (peer.probed < peer.owed && (needsRoom || peer.probed < awaited)) {
                peer.probed = peer.owed;
                peer.line.signal(Kind.PROBE, peer.owed, sequence == null ? 0 : sequence.applied());
            }
            if (peer.applied < peer.owed) {
                everywhere = Math.min(everywhere, peer.applied);
            }
        }
        received = Math.max(received, everywhere);
        outbox.release(sequence == null ? received : placed);
    }
}
