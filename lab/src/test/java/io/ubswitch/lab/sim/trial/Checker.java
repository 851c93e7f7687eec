package io.ubswitch.lab.sim.trial;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds every request to its promises. It sees a host's memory and completions after each frame.
 */
final class Checker {
    final List<Life> lives = new ArrayList<>();
    final List<Op> ops = new ArrayList<>();

    /** Whether a restart or a cut may have lost frames, which only RTP makes up for. */
    boolean hadOutage;

    boolean isHealed;

    private final Journal journal;
    private long moment;
    private long arrivals;

    Checker(Journal journal) {
        this.journal = journal;
    }

    void onPosted(Op op) {
        journal.note("posted", op);
        op.isAfterHealing = isHealed;
        ops.add(op);
        op.target.watched.add(op);
        if (TaOpcode.fetches(op.opcode)) {
            op.initiator.watched.add(op);
        }
    }

    void look(Life life) {
        moment++;
        for (Op op : life.watched) {
            op.look(moment);
            if (op.notice.touchedAt == moment) {
                checkAnnounced(op, "a notification came before its data");
            }
        }
    }

    void onCompletion(Work work) {
        Op op = ops.get((int) work.id);
        Violation.unless(op.outcome == null, "a request completed twice, or out of order", op);
        Violation.unless(op.wantsCompletion || work.hasFailed(), "a silent request completed", op);
        for (Op earlier : op.completesInOrder ? ops.subList(0, op.id) : List.<Op>of()) {
            if (earlier.outcome == null
                    && earlier.jetty.equals(op.jetty)
                    && earlier.sharesFlowWith(op)) {
                Violation.unless(
                        !earlier.wantsCompletion, "a later request completed first", earlier);
                complete(earlier, Syndrome.NONE);
            }
        }
        complete(op, work.syndrome);
    }

    void onReceive(Life life, Work work, MemorySegment buffer) {
        if (work.hasFailed()) {
            journal.note(work.syndrome, "a receive of " + life);
            return;
        }
        long length = work.arrivedOpcode == TaOpcode.WRITE_WITH_IMMEDIATE ? 0 : work.length;
        Op op =
                ops.stream()
                        .filter(sent -> isArrivalOf(sent, work, buffer.asSlice(0, length)))
                        .findFirst()
                        .orElseThrow(
                                () -> new Violation(life + " received a message that nobody sent"));
        journal.note("received", op);
        // Management is addressed to a node, whichever life it is in.
        Violation.unless(
                op.opcode == TaOpcode.MANAGEMENT
                        ? op.target.host.equals(life.host)
                        : op.target.equals(life),
                "a message reached the wrong life",
                op);
        Violation.unless(op.arrival < 0, "a message arrived twice", op);
        Violation.unless(op.flaw == Op.Flaw.NONE, "a flawed message arrived", op);
        Violation.unless(
                Span.firstWritten(buffer.asSlice(length)) < 0,
                "a buffer was written past its message",
                op);
        checkAnnounced(op, "an immediate value came before its data");
        op.receivedAt = moment;
        op.arrival = arrivals++;
    }

    /** Once nothing is in flight: a silent request that has not failed by now has succeeded. */
    void onRest() {
        for (Op op : ops) {
            if (op.outcome == null && !op.initiator.hasEnded) {
                Violation.unless(!op.wantsCompletion, "a request never completed", op);
                complete(op, Syndrome.NONE);
            }
        }
    }

    /** Accounts for every byte of every life. */
    void finish() {
        for (Op op : ops) {
            if (op.hasSucceeded()) {
                checkOrder(op);
            } else if (op.outcome != null && !op.outcome.mayHaveTakenEffect()) {
                Violation.unless(
                        op.beganAt() == Span.NEVER, op.outcome + " promises no effect", op);
            }
            boolean hasUnreadTicket = op.drawsTicket && op.outcome == null;
            Violation.unless(
                    hasUnreadTicket || op.spans().stream().allMatch(Span::isSound),
                    "memory was written wrongly, twice or too late",
                    op);
            op.spans().forEach(Span::erase);
        }
        for (Life life : lives) {
            checkTickets(life);
            checkUnconfirmed(life);
            if (!life.hasEnded) {
                life.close();
            }
            long stray = life.firstStrayByte();
            Violation.unless(stray < 0, "byte " + stray + " was written by no request", life);
        }
    }

    private static boolean isArrivalOf(Op op, Work work, MemorySegment bytes) {
        return op.opcode == work.arrivedOpcode
                && op.length == work.length
                && op.immediate == work.immediate
                && op.initiator.host.cna() == work.peerCna
                && (op.opcode == TaOpcode.WRITE_WITH_IMMEDIATE
                        || bytes.mismatch(MemorySegment.ofArray(op.source.after)) < 0);
    }

    private void checkAnnounced(Op op, String otherwise) {
        // With no TAACK and no channel, neither end can know that a switch lost part of the data.
        boolean mayLackPart = op.service().skipsTaacks() && mayBeLost(op);
        Violation.unless(op.effect.wholeAt != Span.NEVER || mayLackPart, otherwise, op);
    }

    private void complete(Op op, Syndrome outcome) {
        journal.note(outcome == Syndrome.NONE ? "succeeded" : outcome, op);
        op.outcome = outcome;
        if (outcome != Syndrome.NONE) {
            Violation.unless(mayFail(op, outcome), "failed with " + outcome + " for no reason", op);
        } else if (op.isConfirmed()) {
            checkSuccess(op);
        }
        Violation.unless(op.drawsTicket || op.result.isSound(), "a wrong result was stored", op);
        op.result.reuse();
        if (op.opcode != TaOpcode.READ || op.hasSucceeded()) {
            op.source.reuse();
        }
    }

    private void checkSuccess(Op op) {
        Violation.unless(op.flaw == Op.Flaw.NONE, "a flawed request succeeded", op);
        Violation.unless(
                op.effect.isWhole()
                        && op.notice.isWhole()
                        && (!op.takesReceive() || op.arrival >= 0),
                "succeeded before its data was there",
                op);
        if (op.drawsTicket) {
            op.ticket = op.result.asLong();
            Violation.unless(
                    op.ticket >= 0 && op.ticket < op.target.words.memory.get(JAVA_LONG, 0),
                    "returned a value that the word never had",
                    op);
        } else if (op.readsBack == null || op.readsBack.hasSucceeded()) {
            Violation.unless(op.result.isWhole(), "returned the wrong bytes", op);
        }
        checkOrder(op);
        op.target.watched.remove(op);
        op.initiator.watched.remove(op);
        op.notice.reuse();
        if (!op.isReadBack) {
            op.effect.reuse();
        }
    }

    private void checkOrder(Op op) {
        OrderRules.check(op, ops.subList(op.id + 1, ops.size()));
    }

    private boolean mayFail(Op op, Syndrome outcome) {
        if (outcome == Syndrome.RECEIVER_NOT_READY) {
            return op.service().retryLimit() != Service.NO_RETRY_LIMIT;
        }
        // Bypass has no way to ask for a retry.
        boolean mayMeetPageFault =
                op.service().isCompact() && op.target.wasPagedOut && !op.isAfterHealing;
        return (outcome == Syndrome.REMOTE_ABORT && (op.flaw != Op.Flaw.NONE || mayMeetPageFault))
                || mayBeLost(op);
    }

    private boolean mayBeLost(Op op) {
        return op.target.hasEnded || (hadOutage && !op.isOverRtp() && !op.isAfterHealing);
    }

    private void checkTickets(Life life) {
        List<Op> draws =
                ops.stream().filter(op -> op.drawsTicket && op.target.equals(life)).toList();
        long successes = draws.stream().filter(Op::hasSucceeded).count();
        long values =
                draws.stream()
                        .filter(Op::hasSucceeded)
                        .mapToLong(op -> op.ticket)
                        .distinct()
                        .count();
        long sum = life.words.memory.get(JAVA_LONG, 0);
        Violation.unless(values == successes, "two fetch-adds returned one value", life);
        Violation.unless(
                sum >= successes && sum <= draws.size(), "the sum of fetch-adds is wrong", life);
        life.words.memory.asSlice(0, Long.BYTES).fill(Span.BLANK);
    }

    /** What is never answered may vanish only in an outage, or where its target counts a drop. */
    private void checkUnconfirmed(Life life) {
        List<Op> missing =
                ops.stream()
                        .filter(
                                op ->
                                        op.target.equals(life)
                                                && op.hasSucceeded()
                                                && op.flaw == Op.Flaw.NONE)
                        .filter(
                                op ->
                                        !op.isConfirmed()
                                                && op.doneAt() == Span.NEVER
                                                && !mayBeLost(op))
                        .toList();
        Violation.unless(
                missing.size() <= life.engine.tally().of(Syndrome.MESSAGE_DROPPED),
                "more vanished than were counted as dropped",
                missing);
    }
}
