package io.ubswitch.endpoint.channel;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** Gives those who have newly mapped pages the current contents, while no put moves. */
final class Supply {
    private static final int MESSAGES_UNDER_WAY = 8;
    private static final int PAGE_SPAN = Batch.span(Pages.BYTES);

    private final Slots slots;
    private final Roster roster;
    private final Pages pages;

    Supply(Slots slots, Roster roster, Pages pages) {
        this.slots = slots;
        this.roster = roster;
        this.pages = pages;
    }

    /** A page comes from the oldest member that has it whole, or else the oldest that has it. */
    void plan(Holdings own) {
        var duty = new BitSet();
        var covered = new BitSet();
        for (Function<Holdings, BitSet> grade :
                List.<Function<Holdings, BitSet>>of(Holdings::whole, Holdings::live)) {
            for (Member member : roster.members()) {
                Peer peer = roster.find(member.id());
                var offer = (BitSet) grade.apply(peer == null ? own : holdingsOf(peer)).clone();
                offer.andNot(covered);
                covered.or(offer);
                if (peer == null) {
                    duty.or(offer);
                }
            }
        }
        pages.keepTouched(duty);
        for (Peer peer : roster.peers) {
            peer.reads = holdingsOf(peer).mapped();
            peer.owedPages = (BitSet) peer.reads.clone();
            peer.owedPages.andNot(holdingsOf(peer).live());
            peer.owedPages.and(duty);
        }
    }

    /** Sends what the lines have room for, and returns whether that was all. */
    boolean advance() {
        boolean isDone = true;
        for (Peer peer : roster.peers) {
            while (!peer.owedPages.isEmpty() && peer.line.backlog() < MESSAGES_UNDER_WAY) {
                sendSome(peer);
            }
            isDone &= peer.owedPages.isEmpty();
        }
        return isDone;
    }

    private void sendSome(Peer peer) {
        int slot = slots.take();
        Batch.begin(slots.memory, Slots.at(slot), roster.self().id(), 0);
        int length = Batch.HEADER_BYTES;
        for (;
                !peer.owedPages.isEmpty() && length + PAGE_SPAN <= Slots.BYTES;
                length += PAGE_SPAN) {
            int page = peer.owedPages.length() - 1;
            peer.owedPages.clear(page);
            long at = Slots.at(slot) + length;
            slots.memory.set(Batch.NUMBER, at, Batch.record(page * Pages.BYTES, 0, Pages.BYTES));
            slots.memory.asSlice(at + Batch.RECORD_HEADER_BYTES).copyFrom(pages.page(page));
        }
        peer.line.hand(Kind.CONTENTS, slot, length);
    }

    private static Holdings holdingsOf(Peer peer) {
        return requireNonNull(peer.report).pages();
    }
}
