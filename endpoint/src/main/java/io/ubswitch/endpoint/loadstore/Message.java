package io.ubswitch.endpoint.loadstore;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message between a holder and its Home. docs/load-store.md gives the format.
 *
 * @param session the holder's random name for this stay
 * @param value a range's number, a time on the holder's clock, or for LEAVE whether stores are lost
 * @param admission in a WELCOME only
 */
record Message(
        Verb verb,
        long session,
        int sequence,
        long value,
        Ownership ownership,
        @Nullable Admission admission) {
    static final int MAX_BYTES = 56;

    private static final int HEAD_BYTES = 24;
    private static final byte VERSION = 1;

    /** On the wire an ownership is its place here. */
    private static final List<Ownership> OWNERSHIPS =
            List.of(Ownership.INVALID, Ownership.READ, Ownership.WRITE);

    enum Verb {
        JOIN(1),
        WELCOME(2),
        REFUSE(3),
        RENEW(4),
        RENEWED(5),
        ACQUIRE(6),
        GRANT(7),
        RECALL(8),
        RELEASE(9),
        DISMISS(10),
        LEAVE(11);

        private final int code;

        Verb(int code) {
            this.code = code;
        }
    }

    /** A JOIN, a REFUSE or a LEAVE, which count whatever came before them. */
    static Message unnumbered(Verb verb, long session, long value) {
        return new Message(verb, session, 0, value, Ownership.INVALID, null);
    }

    /** Returns null for bytes that are no message of this version. */
    static @Nullable Message decode(byte[] bytes) {
        if (bytes.length < HEAD_BYTES || bytes[0] != VERSION) {
            return null;
        }
        Verb verb =
                Arrays.stream(Verb.values())
                        .filter(each -> each.code == bytes[1])
                        .findAny()
                        .orElse(null);
        if (verb == null
                || bytes.length != lengthOf(verb)
                || Byte.toUnsignedInt(bytes[2]) >= OWNERSHIPS.size()) {
            return null;
        }
        ByteBuffer fields = ByteBuffer.wrap(bytes).position(Integer.BYTES);
        int sequence = fields.getInt();
        long session = fields.getLong();
        long value = fields.getLong();
        try {
            Admission admission = verb == Verb.WELCOME ? admissionOf(fields) : null;
            return new Message(verb, session, sequence, value, OWNERSHIPS.get(bytes[2]), admission);
        } catch (IllegalArgumentException _) {
            return null; // The terms are outside their limits.
        }
    }

    byte[] encode() {
        ByteBuffer fields = ByteBuffer.allocate(lengthOf(verb));
        fields.put(VERSION).put((byte) verb.code).put((byte) OWNERSHIPS.indexOf(ownership));
        fields.position(Integer.BYTES).putInt(sequence).putLong(session).putLong(value);
        if (admission != null) {
            Terms terms = admission.terms();
            fields.putLong(terms.length()).putInt(terms.rangeBytes());
            fields.putInt((int) Duration.ofNanos(terms.leaseNs()).toMillis());
            fields.putInt(admission.tokenId()).putInt(admission.token());
            fields.putLong(admission.address());
        }
        return fields.array();
    }

    private static Admission admissionOf(ByteBuffer fields) {
        Terms terms =
                Terms.of(fields.getLong(), fields.getInt(), Duration.ofMillis(fields.getInt()));
        int tokenId = fields.getInt();
        int token = fields.getInt();
        return new Admission(terms, tokenId, fields.getLong(), token);
    }

    private static int lengthOf(Verb verb) {
        return verb == Verb.WELCOME ? MAX_BYTES : HEAD_BYTES;
    }
}
