package io.ubswitch.perf.transfer;

import static java.nio.ByteOrder.BIG_ENDIAN;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** What the two sides tell each other: big-endian 64-bit words, the first of which is its kind. */
final class Message {
    /** The client sends one and the server answers, in this order. Add at the end. */
    enum Kind {
        /** The client's test; answered with the server's. */
        HELLO,
        /** A {@link Plan}; not answered. */
        PLAN,
        /** A {@link Round}; answered, empty, once the server is ready. */
        ROUND,
        /** How many requests the client made; answered with an {@link Outcome}. */
        RESULT,
        /** No more rounds; not answered. */
        END,
        /** The next round is some time away, so stop polling; not answered. */
        REST
    }

    static final int MAX_BYTES = 256;

    private static final ValueLayout.OfLong WORD =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(BIG_ENDIAN);

    private final long[] words;
    private int position = 1;

    Message(MemorySegment received) {
        words = received.asSlice(0, received.byteSize() & -Long.BYTES).toArray(WORD);
    }

    /** Returns the message's length in bytes. */
    static long write(MemorySegment buffer, Kind kind, long... fields) {
        buffer.set(WORD, 0, kind.ordinal());
        MemorySegment.copy(fields, 0, buffer, WORD, Long.BYTES, fields.length);
        return (fields.length + 1L) * Long.BYTES;
    }

    static IOException notUnderstood() {
        return new IOException("cannot understand the peer; run the same ubperf on both sides");
    }

    boolean is(Kind kind) {
        return words.length > 0 && words[0] == kind.ordinal();
    }

    Message require(Kind kind) throws IOException {
        if (!is(kind)) {
            throw notUnderstood();
        }
        return this;
    }

    long next(long min, long max) throws IOException {
        if (position >= words.length || words[position] < min || words[position] > max) {
            throw notUnderstood();
        }
        return words[position++];
    }

    long nextCount() throws IOException {
        return next(0, Long.MAX_VALUE);
    }
}
