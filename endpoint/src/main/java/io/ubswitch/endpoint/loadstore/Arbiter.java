package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.loadstore.Message.Verb;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The Home's side of ownership (section 8.2.6). It grants each range first come, first served, and
 * only once every holder in the way has released it, has left, or has outstayed its lease.
 */
final class Arbiter {
    /** The session of the Home's own accesses, which needs no lease and takes no place. */
    static final long HOME = 0;

    /** A holder that ignores a recall for so many leases gets no further one. */
    private static final int PATIENCE_LEASES = 6;

    private static final long NEVER = Long.MAX_VALUE;

    /** What the arbiter does to the world. No method may call it back. */
    interface Port {
        /** Lets a new holder reach the memory, or returns null if it cannot. */
        @Nullable Admission admit(long session);

        /** Ends that: once this returns, nothing that the holder has sent can change the memory. */
        void fence(long session, boolean hasWrittenAllBack);

        void send(Message message);
    }

    private static final class Session {
        final Conversation conversation;
        final Set<Range> ranges = new LinkedHashSet<>();

        /** When each unanswered recall was sent, oldest first. */
        final SequencedMap<Range, Long> recalledAtNs = new LinkedHashMap<>();

        long dismissedAtNs = NEVER;
        long expiresAtNs = NEVER;
        boolean isBroken;

        Session(long id) {
            conversation = new Conversation(id);
        }
    }

    private static final class Range {
        final int number;
        final Map<Session, Ownership> holders = new LinkedHashMap<>();
        final SequencedMap<Session, Ownership> waiting = new LinkedHashMap<>();

        /** The most that each recalled holder may keep. */
        final Map<Session, Ownership> recalls = new HashMap<>();

        Range(int number) {
            this.number = number;
        }
    }

    private final Terms terms;
    private final int maxHolders;
    private final Port port;
    private final Map<Long, Session> sessions = new LinkedHashMap<>();
    private final Map<Integer, Range> ranges = new HashMap<>();
    private boolean isOffered = true;
    private long nowNs;
    private long firstExpiryNs = NEVER;
    private boolean isInGrace;
    private long graceEndsAtNs;

    Arbiter(Terms terms, int maxHolders, Port port) {
        this.terms = terms;
        this.maxHolders = maxHolders;
        this.port = port;
    }

    /** How many other nodes have a session. */
    int holders() {
        return sessions.size() - (sessions.containsKey(HOME) ? 1 : 0);
    }

    long nextDeadlineNs() {
        return isInGrace ? Math.min(firstExpiryNs, graceEndsAtNs) : firstExpiryNs;
    }

    /** Grants nothing for a lease, by when every holder of an earlier Home has lost its own. */
    void beginGrace(long timeNs) {
        isInGrace = true;
        graceEndsAtNs = timeNs + terms.leaseNs();
    }

    void endGrace() {
        if (isInGrace) {
            isInGrace = false;
            List.copyOf(ranges.values()).forEach(this::serve);
        }
    }

    void offer() {
        isOffered = true;
    }

    /** Admits nobody more, and asks each holder to write everything back and leave. */
    void dismissAll(long timeNs) {
        onTime(timeNs);
        isOffered = false;
        for (Session session : sessions.values()) {
            if (session.dismissedAtNs == NEVER) {
                session.dismissedAtNs = nowNs;
                port.send(session.conversation.next(Verb.DISMISS, 0));
            }
        }
    }

    void onTime(long timeNs) {
        nowNs = timeNs;
        if (nowNs >= graceEndsAtNs) {
            endGrace();
        }
        if (nowNs < firstExpiryNs) {
            return;
        }
        firstExpiryNs = NEVER;
        for (Session session : List.copyOf(sessions.values())) {
            if (nowNs >= session.expiresAtNs) {
                end(session, false);
            } else {
                firstExpiryNs = Math.min(firstExpiryNs, session.expiresAtNs);
            }
        }
    }

    void onMessage(Message message, long timeNs) {
        onTime(timeNs);
        Session session = sessions.get(message.session());
        if (session == null) {
            onStranger(message);
        } else if (message.verb() == Verb.LEAVE) {
            end(session, message.value() == 0);
        } else if (message.verb() != Verb.JOIN && !session.isBroken) {
            Conversation.Turn turn = session.conversation.take(message);
            if (turn == Conversation.Turn.AFTER_A_GAP
                    || (turn == Conversation.Turn.NEXT && !tryHandle(session, message))) {
                // It may not hear this, so its ranges stay its own until the lease is over.
                session.isBroken = true;
                refuse(message);
            }
        }
    }

    private void onStranger(Message message) {
        boolean hasRoom = message.session() == HOME || holders() < maxHolders;
        boolean mayJoin = message.verb() == Verb.JOIN && isOffered && hasRoom;
        Admission admission = mayJoin ? port.admit(message.session()) : null;
        if (admission != null) {
            var session = new Session(message.session());
            sessions.put(message.session(), session);
            extendLease(session);
            port.send(
                    session.conversation.next(
                            Verb.WELCOME, message.value(), Ownership.INVALID, admission));
        } else if (message.verb() == Verb.JOIN || message.verb() == Verb.RENEW) {
            refuse(message);
        }
    }

    private void refuse(Message message) {
        port.send(Message.unnumbered(Verb.REFUSE, message.session(), 0));
    }

    private boolean tryHandle(Session session, Message message) {
        boolean isRange = message.value() >= 0 && message.value() < terms.rangeCount();
        return switch (message.verb()) {
            case RENEW -> tryRenew(session, message.value());
            case ACQUIRE ->
                    isRange && tryAcquire(session, (int) message.value(), message.ownership());
            case RELEASE ->
                    isRange && tryRelease(session, (int) message.value(), message.ownership());
            default -> false;
        };
    }

    private boolean tryRenew(Session session, long stampNs) {
        long owingSinceNs =
                session.recalledAtNs.isEmpty()
                        ? session.dismissedAtNs
                        : Math.min(
                                session.dismissedAtNs,
                                session.recalledAtNs.firstEntry().getValue());
        if (nowNs - owingSinceNs > PATIENCE_LEASES * terms.leaseNs()) {
            return false;
        }
        extendLease(session);
        port.send(session.conversation.next(Verb.RENEWED, stampNs));
        return true;
    }

    private void extendLease(Session session) {
        if (session.conversation.session != HOME) {
            session.expiresAtNs = nowNs + terms.leaseNs();
            firstExpiryNs = Math.min(firstExpiryNs, session.expiresAtNs);
        }
    }

    private boolean tryAcquire(Session session, int number, Ownership wanted) {
        Range range = ranges.computeIfAbsent(number, Range::new);
        session.ranges.add(range);
        if (range.holders.getOrDefault(session, Ownership.INVALID).covers(wanted)
                || range.waiting.putIfAbsent(session, wanted) != null) {
            return false;
        }
        serve(range);
        return true;
    }

    private boolean tryRelease(Session session, int number, Ownership kept) {
        Range range = ranges.get(number);
        if (range == null || kept.covers(range.holders.getOrDefault(session, Ownership.INVALID))) {
            return false;
        }
        Ownership allowed = range.recalls.get(session);
        if (allowed != null && allowed.covers(kept)) {
            range.recalls.remove(session);
            session.recalledAtNs.remove(range);
        }
        if (kept != Ownership.INVALID) {
            range.holders.put(session, kept);
        } else {
            range.holders.remove(session);
            if (!range.waiting.containsKey(session)) {
                session.ranges.remove(range);
            }
        }
        serve(range);
        return true;
    }

    private void end(Session session, boolean hasWrittenAllBack) {
        sessions.remove(session.conversation.session);
        port.fence(session.conversation.session, hasWrittenAllBack);
        for (Range range : session.ranges) {
            range.holders.remove(session);
            range.waiting.remove(session);
            range.recalls.remove(session);
            serve(range);
        }
    }

    private void serve(Range range) {
        while (!range.waiting.isEmpty()) {
            Session first = range.waiting.firstEntry().getKey();
            Ownership wanted = range.waiting.firstEntry().getValue();
            // A grant must not cross the RELEASE that answers an earlier recall.
            if (isInGrace
                    || recallRivals(range, first, wanted)
                    || range.recalls.containsKey(first)) {
                return;
            }
            range.waiting.remove(first);
            range.holders.put(first, wanted);
            port.send(first.conversation.next(Verb.GRANT, range.number, wanted, null));
        }
        if (range.holders.isEmpty()) {
            ranges.remove(range.number);
        }
    }

    /** Returns whether any holder is in the way. */
    private boolean recallRivals(Range range, Session asker, Ownership wanted) {
        Ownership allowed = wanted == Ownership.WRITE ? Ownership.INVALID : Ownership.READ;
        boolean hasRival = false;
        for (Map.Entry<Session, Ownership> holder : range.holders.entrySet()) {
            Session rival = holder.getKey();
            if (!rival.equals(asker) && !allowed.covers(holder.getValue())) {
                hasRival = true;
                if (!allowed.covers(range.recalls.getOrDefault(rival, Ownership.WRITE))) {
                    range.recalls.put(rival, allowed);
                    rival.recalledAtNs.putIfAbsent(range, nowNs);
                    port.send(rival.conversation.next(Verb.RECALL, range.number, allowed, null));
                }
            }
        }
        return hasRival;
    }
}
