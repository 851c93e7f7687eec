package io.ubswitch.endpoint.loadstore;

import org.jspecify.annotations.Nullable;

/**
 * One side's numbering of a session's messages. Jetties deliver in order, but a Send can fail and a
 * later one succeed; the numbers show that, and it ends the session.
 */
final class Conversation {
    enum Turn {
        NEXT,
        REPEATED,
        AFTER_A_GAP
    }

    final long session;

    private int sent;
    private int received;

    Conversation(long session) {
        this.session = session;
    }

    Message next(Message.Verb verb, long value) {
        return next(verb, value, Ownership.INVALID, null);
    }

    Message next(
            Message.Verb verb, long value, Ownership ownership, @Nullable Admission admission) {
        return new Message(verb, session, sent++, value, ownership, admission);
    }

    Turn take(Message message) {
        int ahead = message.sequence() - received;
        if (ahead != 0) {
            return ahead < 0 ? Turn.REPEATED : Turn.AFTER_A_GAP;
        }
        received++;
        return Turn.NEXT;
    }
}
