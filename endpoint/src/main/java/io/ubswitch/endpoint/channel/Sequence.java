package io.ubswitch.endpoint.channel;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The total order of batches. No member applies a batch until all hold it, so whatever any reader
 * has seen, every survivor can apply too, and the sequencer's death needs no data to be passed on.
 */
final class Sequence {
    /** The position of a member that has yet to join the order. */
    static final long NOWHERE = Long.MAX_VALUE;

    /** Each writer has at most an outbox of batches that are not committed. */
    private static final int CAPACITY = Roster.MAX_MEMBERS * Outbox.BATCHES;

    private final Slots slots;
    private final Roster roster;
    private final Pages pages;
    private final int[] slotAt = new int[CAPACITY];
    private final int[] lengthAt = new int[CAPACITY];

    /** Null where this member is the sequencer. */
    private @Nullable Peer sequencer;

    private long held = NOWHERE;
    private long applied = NOWHERE;
    private long told;
    private long lastOwn;

    Sequence(Slots slots, Roster roster, Pages pages) {
        this.slots = slots;
        this.roster = roster;
        this.pages = pages;
    }

    long held() {
        return held;
    }

    long applied() {
        return applied;
    }

    /** The last of this member's batches that has its place for good. */
    long lastOwn() {
        return lastOwn;
    }

    boolean isSequencer(@Nullable Peer peer) {
        return Objects.equals(peer, sequencer);
    }

    /**
     * Applies up to a position that all survivors hold, and drops the rest, which is sent again.
     */
    void cutAt(long position) {
        if (held == NOWHERE) {
            held = position == NOWHERE ? 0 : position;
            applied = held;
        }
        applyUpTo(position);
        for (; held > applied; held--) {
            slots.give(slotAt[indexOf(held)]);
        }
        told = held;
        roster.peers.forEach(peer -> peer.held = held);
        sequencer = roster.find(roster.members().getFirst().id());
    }

    /** Passes one of this member's batches to the sequencer. */
    void submit(int slot, int length) {
        if (sequencer == null) {
            order(slot, length);
        } else {
            sequencer.line.lend(Kind.PUTS, slot, length);
        }
    }

    /** At the sequencer: gives a batch the next position, and keeps its slot. */
    void order(int slot, int length) {
        hold(slot, length);
        for (int i = 0; i < roster.peers.size(); i++) {
            roster.peers.get(i).line.lend(Kind.ORDERED, slot, length);
        }
        commit();
    }

    void hold(int slot, int length) {
        if (held - applied == CAPACITY) {
            throw new IllegalStateException("a member has sent more batches than it may");
        }
        held++;
        slotAt[indexOf(held)] = slot;
        lengthAt[indexOf(held)] = length;
    }

    /** Tells the sequencer what is held here, once for all that came together. */
    void acknowledge() {
        if (sequencer != null && told < held) {
            told = held;
            sequencer.line.signal(Kind.HELD, held, 0);
        }
    }

    void onHeld(Peer peer, long position) {
        peer.held = position;
        commit();
    }

    void applyUpTo(long position) {
        while (applied < Math.min(position, held)) {
            int index = indexOf(++applied);
            int slot = slotAt[index];
            boolean isOwn = Batch.writerId(slots.memory, slot) == roster.self().id();
            pages.apply(slot, lengthAt[index], isOwn);
            if (isOwn) {
                lastOwn = Batch.number(slots.memory, slot);
            }
            slots.give(slot);
        }
    }

    private void commit() {
        long everywhere = held;
        for (int i = 0; i < roster.peers.size(); i++) {
            everywhere = Math.min(everywhere, roster.peers.get(i).held);
        }
        if (everywhere > applied) {
            for (int i = 0; i < roster.peers.size(); i++) {
                roster.peers.get(i).line.signal(Kind.COMMIT, everywhere, 0);
            }
            applyUpTo(everywhere);
        }
    }

    private static int indexOf(long position) {
        return (int) (position % CAPACITY);
    }
}
