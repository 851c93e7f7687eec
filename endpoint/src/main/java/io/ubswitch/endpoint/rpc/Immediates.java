package io.ubswitch.endpoint.rpc;

import io.ubswitch.endpoint.internal.Checks;

/** What the specified heads have no room for, in the immediate values of their Sends. */
final class Immediates {
    private static final long VERSION = 1;
    private static final long NO_DEADLINE_MS = (1 << 28) - 1;
    private static final long NS_PER_MS = 1_000_000;

    private Immediates() {}

    /** From the top: version (4 bits), milliseconds left (28), the client's TokenValue (32). */
    static long ofRequest(long leftNs, int token) {
        long leftMs = Math.clamp(Math.ceilDiv(leftNs, NS_PER_MS), 0, NO_DEADLINE_MS);
        return VERSION << 60 | leftMs << 32 | Integer.toUnsignedLong(token);
    }

    static boolean isOfRequest(long immediate) {
        return immediate >>> 60 == VERSION;
    }

    static long leftNs(long ofRequest) {
        long leftMs = (ofRequest >>> 32) & NO_DEADLINE_MS;
        return leftMs == NO_DEADLINE_MS ? Checks.FOR_EVER_NS : leftMs * NS_PER_MS;
    }

    static int token(long ofRequest) {
        return (int) ofRequest;
    }

    /** For a Send that continues a Response: its request id, and an offset in its data. */
    static long ofPiece(int id, int offset) {
        return (long) id << 32 | offset;
    }

    static int id(long ofPiece) {
        return (int) (ofPiece >>> 32);
    }

    static int offset(long ofPiece) {
        return (int) ofPiece;
    }
}
