package io.ubswitch.lab.sim.trial;

import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request: what was asked, what it must do to memory, and what has been seen of it. */
final class Op {
    /** A mistake made on purpose. The request must have no effect. */
    enum Flaw {
        NONE,
        WRONG_TOKEN,
        OUT_OF_RANGE,
        POISON
    }

    final int id;
    final Life initiator;
    final WorkQueues jetty;
    final Life target;
    final int opcode;

    Flaw flaw = Flaw.NONE;
    int length;
    int order;
    boolean isFenced;
    boolean completesInOrder;
    boolean wantsCompletion;
    long immediate;

    /** Whether it was posted after every fault had ended and the fabric had come to rest. */
    boolean isAfterHealing;

    /** What it copies from, at either end. */
    Span source = Span.NONE;

    /** What it changes at the target. */
    Span effect = Span.NONE;

    /** The word of a notification. */
    Span notice = Span.NONE;

    /** What it changes at the initiator. */
    Span result = Span.NONE;

    /** For a Read of what an earlier Write stores, that Write. */
    @Nullable Op readsBack;

    boolean isReadBack;

    /** Whether it adds one to the word that the target's peers share. */
    boolean drawsTicket;

    long ticket = -1;
    long receivedAt = Span.NEVER;

    /** Its place among all the messages that were received. */
    long arrival = -1;

    /** Null until it completes. */
    @Nullable Syndrome outcome;

    Op(int id, Life initiator, WorkQueues jetty, Life target, int opcode) {
        this.id = id;
        this.initiator = initiator;
        this.jetty = jetty;
        this.target = target;
        this.opcode = opcode;
    }

    Service service() {
        return jetty.service();
    }

    boolean isOverRtp() {
        return service().profile().transport() == TransportMode.RTP;
    }

    boolean takesReceive() {
        return TaOpcode.isMessage(opcode) || opcode == TaOpcode.MANAGEMENT;
    }

    boolean isWriteback() {
        return opcode == TaOpcode.WRITEBACK || opcode == TaOpcode.WRITEBACK_WITH_BE;
    }

    /** Whether success means that the target carried it out, and not only that it left. */
    boolean isConfirmed() {
        return TaOpcode.fetches(opcode)
                || (service().mode() != ServiceMode.UNO && !service().skipsTaacks());
    }

    boolean hasSucceeded() {
        return outcome == Syndrome.NONE;
    }

    /** Whether the two are in one order of completions, given that they are of one Jetty. */
    boolean sharesFlowWith(Op other) {
        return target.host.equals(other.target.host) && isWriteback() == other.isWriteback();
    }

    long beganAt() {
        return Math.min(
                Math.min(effect.touchedAt, notice.touchedAt),
                Math.min(result.touchedAt, receivedAt));
    }

    /** When all its effect was there. A Read has none but its result. */
    long doneAt() {
        long stored =
                Math.max(effect.wholeAt, opcode == TaOpcode.READ ? result.wholeAt : notice.wholeAt);
        return takesReceive() ? Math.max(stored, receivedAt) : stored;
    }

    void look(long moment) {
        effect.look(moment);
        notice.look(moment);
        result.look(moment);
    }

    List<Span> spans() {
        return List.of(source, effect, notice, result);
    }

    @Override
    public String toString() {
        return "#%d %s of %d bytes from %s/%d to %s, %s%s%s%s%s%s"
                .formatted(
                        id,
                        Pairings.nameOf(service(), opcode),
                        length,
                        initiator,
                        initiator.jetties.indexOf(jetty),
                        target,
                        List.of("NO", "RO", "SO").get(order),
                        isFenced ? ", fenced" : "",
                        completesInOrder ? "" : ", in any order",
                        wantsCompletion ? "" : ", silent",
                        service().skipsTaacks() ? ", no TAACK" : "",
                        flaw == Flaw.NONE ? "" : ", " + flaw);
    }
}
