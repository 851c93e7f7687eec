package io.ubswitch.endpoint.engine;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.transport.RetryTimer;
import org.jspecify.annotations.Nullable;

/** A question to a peer, which is asked again and again until it is answered or cancelled. */
public final class Lookup {
    private static final long MS = 1_000_000;

    final int peerCna;
    final NameMessage.Question question;
    final RetryTimer timer = new RetryTimer(4 * MS, 64 * MS, Long.MAX_VALUE);

    /** Whether the latest attempt was the question itself, and not a call for a channel. */
    boolean wasAsked;

    boolean wasAnswered;
    NameMessage.@Nullable Answer result;

    Lookup(int peerCna, NameMessage.Question question) {
        this.peerCna = peerCna;
        this.question = question;
    }

    public boolean isDone() {
        return result != null;
    }

    /** The life of the peer that answered. */
    public long incarnation() {
        return requireNonNull(result).incarnation();
    }

    /** What a finished lookup of a segment or a Jetty found. */
    public Remote toRemote(int token) {
        NameMessage.Answer answer = requireNonNull(result);
        Directory.Entry entry = requireNonNull(answer.entry());
        return new Remote(
                peerCna, answer.incarnation(), entry.id(), entry.address(), entry.length(), token);
    }
}
