package io.ubswitch.endpoint.rpc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What the formats of Appendix H.3 share. Numbers are little-endian. */
final class Wire {
    static final int VERSION = 1;

    // Types of message. The last is both of the two before it.
    static final int REQUEST = 0;
    static final int ACK = 1;
    static final int RESPONSE = 2;
    static final int ACK_AND_RESPONSE = 3;

    /** The most arguments or result that one array takes. */
    static final int MAX_ARRAY_BYTES = 1 << 30;

    static final byte[] NOTHING = {};

    private Wire() {}

    static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static ByteBuffer view(ByteBuffer message) {
        return message.slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    static byte firstByte(int type) {
        return (byte) (VERSION << 4 | type);
    }

    static int type(ByteBuffer message) {
        return message.get(0) & 0xF;
    }

    static void checkVersion(ByteBuffer message) throws RpcException {
        int version = (message.get(0) >> 4) & 0xF;
        if (version != VERSION) {
            throw new RpcException(
                    RpcStatus.WRONG_VERSION,
                    "the message has version %d, not %d".formatted(version, VERSION),
                    type(message) != REQUEST);
        }
    }

    static int get24(ByteBuffer from) {
        return Short.toUnsignedInt(from.getShort()) | Byte.toUnsignedInt(from.get()) << 16;
    }

    static void put24(ByteBuffer to, int value) {
        to.putShort((short) value).put((byte) (value >> 16));
    }

    static byte[] take(ByteBuffer from, int bytes) {
        byte[] taken = new byte[bytes];
        from.get(taken);
        return taken;
    }
}
