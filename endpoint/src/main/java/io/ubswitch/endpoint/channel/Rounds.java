package io.ubswitch.endpoint.channel;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Agrees on each change of members or mappings. Any member may begin a round, and a later one
 * overrules it. Puts pause meanwhile, and since lines keep order, a member's report also says that
 * all its earlier puts have arrived. So a round is a clean cut, at which contents can be copied.
 */
final class Rounds {
    private enum Phase {
        OUTSIDE,
        REPORTED,
        SUPPLYING,
        SUPPLIED,
        READY,
        RUNNING
    }

    private final Slots slots;
    private final Roster roster;
    private final Pages pages;
    private final Sequence sequence;
    private final Writer writer;
    private final Supply supply;
    private Phase phase = Phase.OUTSIDE;
    private @Nullable Report own;
    private long round;
    private volatile List<Integer> memberCnas = List.of();
    private volatile Optional<Receipt> receipt = Optional.of(new Receipt(List.of()));

    Rounds(Slots slots, Roster roster, Pages pages, Sequence sequence, Writer writer) {
        this.slots = slots;
        this.roster = roster;
        this.pages = pages;
        this.sequence = sequence;
        this.writer = writer;
        supply = new Supply(slots, roster, pages);
    }

    long round() {
        return round;
    }

    boolean isRunning() {
        return phase == Phase.RUNNING;
    }

    boolean hasJoined() {
        return !memberCnas.isEmpty();
    }

    /** As of the last round that ended. Any thread may ask. */
    List<Integer> memberCnas() {
        return memberCnas;
    }

    /** The same; it is ready-made so that polling allocates nothing. */
    Optional<Receipt> receipt() {
        return receipt;
    }

    void begin(long number) {
        round = number;
        phase = Phase.REPORTED;
        own =
                new Report(
                        round,
                        sequence.held(),
                        roster.members(),
                        roster.departures(),
                        pages.beginRound());
        for (Peer peer : roster.peers) {
            int slot = slots.take();
            ByteBuffer buffer = slots.buffer(slot, Slots.BYTES);
            own.encode(buffer);
            peer.line.hand(Kind.REPORT, slot, buffer.position());
        }
    }

    /** Whether traffic that a peer sends between rounds is for the state that this member is in. */
    boolean runsWith(Peer peer) {
        if (phase == Phase.READY && peer.round() == round) {
            run(); // It would not send unless all were ready.
        }
        return isRunning() && peer.round() == round;
    }

    /** Takes the round as far as it can go, and returns whether it moved. */
    boolean advance() {
        if (isRunning()) {
            return false;
        }
        Phase before = phase;
        if (phase == Phase.REPORTED && all(this::agrees)) {
            agree(requireNonNull(own));
        }
        if (phase == Phase.SUPPLYING && supply.advance()) {
            announce(Phase.SUPPLIED, Kind.SUPPLIED);
        }
        if (phase == Phase.SUPPLIED && all(peer -> peer.suppliedRound == round)) {
            pages.endRound();
            announce(Phase.READY, Kind.READY);
        }
        if (phase == Phase.READY && all(peer -> peer.readyRound == round)) {
            run();
        }
        return phase != before;
    }

    private boolean agrees(Peer peer) {
        return peer.round() == round
                && requireNonNull(peer.report).members().equals(requireNonNull(own).members());
    }

    private void agree(Report report) {
        long heldByAll = report.held();
        for (Peer peer : roster.peers) {
            heldByAll = Math.min(heldByAll, requireNonNull(peer.report).held());
        }
        roster.onAgreed();
        sequence.cutAt(heldByAll);
        writer.rewind();
        supply.plan(report.pages());
        phase = Phase.SUPPLYING;
    }

    private void announce(Phase next, Kind kind) {
        phase = next;
        roster.peers.forEach(peer -> peer.line.signal(kind, round, 0));
    }

    private void run() {
        phase = Phase.RUNNING;
        roster.onRunning();
        receipt = Optional.of(new Receipt(roster.failedCnas()));
        memberCnas = roster.members().stream().map(Member::cna).toList();
    }

    private boolean all(Predicate<Peer> test) {
        return roster.peers.stream().allMatch(test);
    }
}
