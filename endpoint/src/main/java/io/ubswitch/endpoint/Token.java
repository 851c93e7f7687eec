package io.ubswitch.endpoint;

import io.ubswitch.endpoint.memory.Tokens;

/**
 * The password of a segment, a Jetty or a group: a primary and a secondary value, either of which
 * admits a peer. A change holds at once, also for the rest of a Write, a Read or a message in
 * progress. Any thread may use it.
 */
public final class Token {
    private final Names names;
    private final Tokens tokens;

    Token(Names names, Tokens tokens) {
        this.names = names;
        this.tokens = tokens;
    }

    /** From now on this value alone is valid. */
    public void set(int value) {
        names.whileOpen(() -> tokens.set(value));
    }

    /**
     * Adds a value, and keeps only the latest one beside it. To shut some peers out: rotate, give
     * the new value to the others, and rotate again.
     */
    public void rotate(int next) {
        names.whileOpen(() -> tokens.rotate(next));
    }

    /** Shuts all peers out, until a value is set. Local work goes on. */
    public void revoke() {
        names.whileOpen(tokens::revoke);
    }
}
