package io.ubswitch.endpoint.channel;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One member's protocol: it takes messages and ticks, and sends on lines. It does no I/O and reads
 * no clock. One thread at a time uses it.
 */
final class Node {
    /** A member is dead after so many ticks of silence. A pause of this process counts as one. */
    static final int TICKS_PER_TIMEOUT = 10;

    /** Those nearly as silent go with it, so that a member that is cut off blames no one alone. */
    private static final int TICKS_OF_DOUBT = 7;

    final Pages pages;
    final Outbox outbox;
    final Writer writer;
    final Rounds rounds;

    private final Terms terms;
    private final Slots slots;
    private final Line.Exchange exchange;
    private final Roster roster;
    private final Sequence sequence;
    private final ArrayDeque<Member> applicants = new ArrayDeque<>();
    private @Nullable Ending ending;
    private boolean hasLeft;

    Node(Member self, Terms terms, Slots slots, Line.Exchange exchange) {
        this.terms = terms;
        this.slots = slots;
        this.exchange = exchange;
        roster = new Roster(self, exchange);
        pages = new Pages(slots);
        outbox = new Outbox(slots, self.id());
        sequence = new Sequence(slots, roster, pages);
        writer =
                new Writer(
                        slots, outbox, roster, pages, terms.isTotallyOrdered() ? sequence : null);
        rounds = new Rounds(slots, roster, pages, sequence, writer);
    }

    /** Becomes the first member. */
    void found() {
        rounds.begin(1);
    }

    /** Asks the member at the end of this line for admission. */
    void apply(Line contact) {
        int slot = slots.take();
        ByteBuffer buffer = slots.buffer(slot, Slots.BYTES);
        roster.self().encode(buffer);
        terms.encode(buffer);
        contact.hand(Kind.JOIN, slot, buffer.position());
    }

    void leave() {
        if (!isOut()) {
            roster.peers.forEach(peer -> peer.line.hand(Kind.LEAVE, slots.take(), 0));
        }
        hasLeft = true;
    }

    /** Why it was put out, if it was. */
    @Nullable Ending ending() {
        return ending;
    }

    /** Sends all that can go, and returns whether anything changed. */
    boolean advance() {
        if (isOut()) {
            return false;
        }
        while (!applicants.isEmpty() && rounds.hasJoined() && !isOut()) {
            admit(applicants.removeFirst());
        }
        boolean hasChanged = !isOut() && rounds.advance();
        if (rounds.isRunning() && !isOut()) {
            sequence.acknowledge();
            hasChanged |= writer.advance();
            if (pages.hasChanges()) {
                regroup(rounds.round() + 1);
                advance();
                return true;
            }
        }
        return hasChanged;
    }

    void onTick() {
        if (isOut()) {
            return;
        }
        int longest = 0;
        for (Peer peer : roster.peers) {
            peer.line.signal(Kind.ALIVE, 0, 0);
            // Who is still joining judges nobody: the members will, and it has its own timeout.
            peer.silentTicks += rounds.hasJoined() ? 1 : 0;
            longest = Math.max(longest, peer.silentTicks);
        }
        if (longest >= TICKS_PER_TIMEOUT) {
            for (Peer peer : List.copyOf(roster.peers)) {
                if (peer.silentTicks >= TICKS_OF_DOUBT) {
                    roster.remove(peer, rounds.round(), true);
                }
            }
            regroup(rounds.round() + 1);
        }
    }

    /** A message to this member could not be delivered, or one from it made no sense. */
    void onLost(long id) {
        Peer peer = roster.find(id);
        if (peer != null && !isOut()) {
            if (rounds.hasJoined()) {
                drop(peer, true);
            } else {
                peer.line.close();
            }
        }
    }

    /** Takes a message, and the slot that it is in. */
    void onMessage(long immediate, int slot, int length) {
        Kind kind = Kind.of(immediate);
        long senderId = Kind.senderOf(immediate);
        Peer peer = roster.find(senderId);
        boolean keepsSlot = false;
        if (kind != null && !isOut()) {
            if (peer != null) {
                peer.silentTicks = 0;
            }
            switch (kind) {
                case JOIN, REPORT -> onMembership(kind, senderId, slots.buffer(slot, length));
                case PUTS, ORDERED, CONTENTS ->
                        keepsSlot = peer != null && onBatch(kind, peer, slot, length);
                case LEAVE -> onLeave(peer);
                default -> onSignal(kind, peer, slot, length);
            }
        }
        if (!keepsSlot) {
            slots.give(slot);
        }
    }

    private boolean isOut() {
        return hasLeft || ending != null;
    }

    private void onMembership(Kind kind, long senderId, ByteBuffer body) {
        try {
            if (kind == Kind.JOIN) {
                onJoin(Member.decode(body), Terms.decode(body));
            } else {
                onReport(senderId, Report.decode(body));
            }
        } catch (BufferUnderflowException | IllegalArgumentException _) {
            onLost(senderId);
        }
    }

    private void onJoin(Member applicant, Terms itsTerms) {
        if (!itsTerms.equals(terms)) {
            exchange.refuse(applicant, Ending.OTHER_TERMS);
        } else if (applicants.size() == Roster.MAX_MEMBERS) {
            exchange.refuse(applicant, Ending.FULL);
        } else {
            applicants.addLast(applicant);
        }
    }

    private void admit(Member applicant) {
        if (roster.find(applicant.id()) != null || roster.hasDeparted(applicant.id())) {
            return;
        }
        // A context is a member only once, so an earlier one at its address is dead.
        for (Peer peer : List.copyOf(roster.peers)) {
            if (peer.member.cna() == applicant.cna()) {
                roster.remove(peer, rounds.round(), true);
            }
        }
        if (roster.peers.size() + 1 == Roster.MAX_MEMBERS) {
            exchange.refuse(applicant, Ending.FULL);
        } else {
            roster.add(applicant.admittedIn(rounds.round() + 1));
            regroup(rounds.round() + 1);
        }
    }

    /** The report of a new member may come before that of the one who admitted it. */
    private void onReport(long senderId, Report report) {
        if (roster.hasDeparted(senderId)
                || !report.lists(senderId)
                || !report.lists(roster.self().id())) {
            return;
        }
        boolean hasOtherMembers = roster.merge(report);
        Peer peer = roster.find(senderId);
        if (peer != null) {
            peer.report = report;
        }
        if (hasOtherMembers || report.round() > rounds.round()) {
            regroup(Math.max(report.round(), rounds.round() + 1));
        }
    }

    private void onLeave(@Nullable Peer peer) {
        if (peer != null) {
            drop(peer, false);
        }
    }

    /** Returns whether the slot is kept. */
    private boolean onBatch(Kind kind, Peer peer, int slot, int length) {
        boolean isForOrder =
                kind == Kind.ORDERED || (kind == Kind.PUTS && terms.isTotallyOrdered());
        // The sender may have reused the buffer of an overtaken batch, so that is not even read.
        if (isForOrder && !rounds.runsWith(peer)) {
            return false;
        }
        if (!Batch.isWellFormed(slots.memory, slot, length)
                || (isForOrder && !sequence.isSequencer(kind == Kind.ORDERED ? peer : null))) {
            onLost(peer.member.id());
            return false;
        }
        if (kind == Kind.ORDERED) {
            sequence.hold(slot, length);
        } else if (isForOrder) {
            sequence.order(slot, length);
        } else if (kind == Kind.PUTS) {
            pages.apply(slot, length, false);
        } else if (peer.round() == rounds.round()) {
            pages.fill(slot, length);
        }
        return isForOrder;
    }

    private void onSignal(Kind kind, @Nullable Peer peer, int slot, int length) {
        if (length < Kind.SIGNAL_BYTES) {
            if (peer != null) {
                onLost(peer.member.id());
            }
            return;
        }
        long first = slots.memory.get(Batch.NUMBER, Slots.at(slot));
        long second = slots.memory.get(Batch.NUMBER, Slots.at(slot) + Long.BYTES);
        if (kind == Kind.REFUSED) {
            if (first == roster.self().id() && (peer != null || !rounds.hasJoined())) {
                ending = Ending.of(second);
            }
        } else if (peer != null) {
            onSignal(kind, peer, first, second);
        }
    }

    private void onSignal(Kind kind, Peer peer, long first, long second) {
        switch (kind) {
            case SUPPLIED -> peer.suppliedRound = first;
            case READY -> peer.readyRound = first;
            case APPLIED -> peer.applied = Math.min(first, peer.probed);
            case COMMIT -> sequence.applyUpTo(first);
            case PROBE -> {
                sequence.applyUpTo(second); // The writer has seen this position committed.
                peer.line.signal(Kind.APPLIED, first, 0);
            }
            case HELD -> {
                if (rounds.runsWith(peer) && sequence.isSequencer(null)) {
                    sequence.onHeld(peer, first);
                }
            }
            default -> {}
        }
    }

    private void drop(Peer peer, boolean hasFailed) {
        roster.remove(peer, rounds.round(), hasFailed);
        regroup(rounds.round() + 1);
    }

    private void regroup(long round) {
        if (terms.needsMajority() && !roster.hasMajority()) {
            ending = Ending.NO_MAJORITY;
        } else {
            rounds.begin(round);
        }
    }
}
