package io.ubswitch.management;

import static io.ubswitch.management.SwitchNode.SELF;

import io.ubswitch.link.Neighbour;
import io.ubswitch.management.TraceMessage.Answer;
import io.ubswitch.management.TraceMessage.Query;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A switch's part in traces. CNA frames have no TTL, so a query goes from neighbour to neighbour
 * along the frame's path, and each answers. The way back is remembered here and not carried in the
 * message, so no sender can steer an answer to a port of its choice.
 */
final class Tracer {
    private record Key(long id, int hop) {}

    /** A query that was passed on, and the later hops whose answers have come back. */
    private record Visit(int back, int onward, int rt, long atNs, BitSet answered) {}

    private final SwitchNode node;
    private final Consumer<Reply> listener;
    private final Recent<Key, Visit> visits = new Recent<>();
    private final Map<Integer, RateLimit> limitByPort = new HashMap<>();

    Tracer(SwitchNode node, Consumer<Reply> listener) {
        this.node = node;
        this.listener = listener;
    }

    void trace(long id, int ingress, MemorySegment head, long nowNs) {
        listener.accept(new Reply(id, 0, follow(new Query(id, 1, head), ingress, SELF, nowNs)));
    }

    void onFrame(int port, MemorySegment frame, long nowNs) {
        switch (TraceMessage.read(frame)) {
            case Query query -> onQuery(port, query, nowNs);
            case Answer answer -> onAnswer(port, answer, nowNs);
            case null -> {}
        }
    }

    private void onQuery(int port, Query query, long nowNs) {
        RateLimit limit =
                limitByPort.computeIfAbsent(
                        port, _ -> new RateLimit(TraceMessage.QUERIES_PER_SECOND));
        if (visits.get(new Key(query.id(), query.toHop())) == null && limit.allows(nowNs)) {
            send(port, new Answer(query.id(), query.toHop() - 1, follow(query, port, port, nowNs)));
        }
    }

    private void onAnswer(int port, Answer answer, long nowNs) {
        Visit visit = visits.get(new Key(answer.id(), answer.toHop()));
        if (visit == null
                || visit.onward() != port
                || visit.answered().get(answer.hop().number())) {
            return;
        }
        visit.answered().set(answer.hop().number());
        if (visit.back() == SELF) {
            listener.accept(new Reply(answer.id(), nowNs - visit.atNs(), answer.hop()));
        } else {
            send(visit.back(), new Answer(answer.id(), answer.toHop() - 1, answer.hop()));
        }
    }

    /** Passes the query on if the frame would go on, and says what this hop does. */
    private Hop follow(Query query, int ingress, int back, long nowNs) {
        MemorySegment head = query.head();
        SwitchNode.Decision decision = node.rehearse(ingress, head);
        String end = decision.end();
        if (decision.goesOn()) {
            var visit = new Visit(back, decision.port(), Lph.rt(head, 0), nowNs, new BitSet());
            if (repeatsEarlierHop(query, visit)) {
                end = Hop.LOOP;
            } else if (query.toHop() == Hop.MAX_NUMBER) {
                end = Hop.TOO_MANY_HOPS;
            } else {
                visits.put(new Key(query.id(), query.toHop()), visit);
                send(decision.port(), new Query(query.id(), query.toHop() + 1, head));
            }
        }
        return new Hop(
                query.toHop(),
                node.name(),
                node.cna(),
                nameOf(ingress),
                nameOf(decision.port()),
                Lph.vl(head, 0),
                end);
    }

    /** After a detour a frame may pass a switch again and still arrive, but its RT then differs. */
    private boolean repeatsEarlierHop(Query query, Visit visit) {
        for (int hop = 1; hop < query.toHop(); hop++) {
            Visit earlier = visits.get(new Key(query.id(), hop));
            if (earlier != null
                    && earlier.onward() == visit.onward()
                    && earlier.rt() == visit.rt()) {
                return true;
            }
        }
        return false;
    }

    private String nameOf(int port) {
        return port == SELF ? "" : node.portName(port);
    }

    /** A message that the switch is too busy to take is lost, as it could be on the way. */
    private void send(int port, TraceMessage message) {
        node.send(
                port, message.toFrame(Neighbour.ofSwitch(node.name(), port), node.neighbour(port)));
    }
}
