package io.ubswitch.endpoint.socket;

import io.ubswitch.endpoint.messaging.Messenger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One Send between socket services. The format is the project's own, and big-endian.
 *
 * @param connection the number that the connecting side chose
 * @param value a window, a stream offset, a credit or a reason, as the type says
 */
record Message(int type, int port, int value, long connection, ByteBuffer data) {
    static final int HEAD_BYTES = 16;
    static final int MAX_DATA_BYTES = Messenger.MAX_BYTES - HEAD_BYTES;

    // Types.
    static final int CONNECT = 1;
    static final int ACCEPT = 2;
    static final int DATA = 3;
    static final int CREDIT = 4;
    static final int END = 5;
    static final int CLOSE = 6;
    static final int RESET = 7;
    static final int PROBE = 8;

    // Reasons for a reset.
    static final int NO_LISTENER = 1;
    static final int FULL = 2;
    static final int ENDED = 3;
    static final int VIOLATION = 4;

    private static final byte VERSION = 1;
    private static final ByteBuffer NO_DATA = ByteBuffer.allocate(0);

    Message(int type, int port, int value, long connection) {
        this(type, port, value, connection, NO_DATA);
    }

    /** Returns null for one that is too short or of another version. */
    static @Nullable Message get(ByteBuffer from) {
        if (from.remaining() < HEAD_BYTES || from.get() != VERSION) {
            return null;
        }
        return new Message(
                from.get(),
                Short.toUnsignedInt(from.getShort()),
                from.getInt(),
                from.getLong(),
                from);
    }

    static String describe(int reason) {
        return switch (reason) {
            case NO_LISTENER -> "nothing listens on the port";
            case FULL -> "the peer has too many connections, or too many that wait to be accepted";
            case VIOLATION -> "the stream's protocol was broken";
            default -> "the peer has reset the connection";
        };
    }

    ByteBuffer head() {
        return ByteBuffer.allocate(HEAD_BYTES)
                .put(VERSION)
                .put((byte) type)
                .putShort((short) port)
                .putInt(value)
                .putLong(connection)
                .flip();
    }
}
