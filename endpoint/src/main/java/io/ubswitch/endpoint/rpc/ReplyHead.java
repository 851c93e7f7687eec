package io.ubswitch.endpoint.rpc;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * An Ack, a Response or both, without the data. It covers a range of consecutive ids.
 *
 * @param offsets where the data of each id but the first begins; empty if there is no data
 */
record ReplyHead(
        int type,
        RpcStatus status,
        int range,
        int lastId,
        int channel,
        int dataBytes,
        List<Integer> offsets) {
    static final int ACK_BYTES = 12;
    static final int RESPONSE_BYTES = 16;

    private static final int ID_OFFSET = 4;
    private static final int CHANNEL_OFFSET = 8;

    static ReplyHead ack(int id, int channel) {
        return new ReplyHead(Wire.ACK, RpcStatus.SUCCESS, 1, id, channel, 0, List.of());
    }

    static ReplyHead response(boolean acks, RpcStatus status, int id, int channel, int bytes) {
        int type = acks ? Wire.ACK_AND_RESPONSE : Wire.RESPONSE;
        return new ReplyHead(type, status, 1, id, channel, bytes, List.of());
    }

    /**
     * Whether there is enough of a reply for this channel to tell its call, even if it is wrong.
     */
    static boolean isFor(int channel, ByteBuffer message) {
        return message.remaining() >= ACK_BYTES
                && Wire.type(message) != Wire.REQUEST
                && (message.getInt(CHANNEL_OFFSET) & 0xFF_FFFF) == channel;
    }

    static int lastIdOf(ByteBuffer message) {
        return message.getInt(ID_OFFSET);
    }

    /** Leaves the buffer at the data, of which a Response for one id may have only the start. */
    static ReplyHead get(ByteBuffer from) throws RpcException {
        Wire.checkVersion(from);
        int type = Wire.type(from);
        int code = Byte.toUnsignedInt(from.position(1).get());
        int range = Short.toUnsignedInt(from.getShort());
        int lastId = from.getInt();
        int channel = Wire.get24(from);
        int extension = from.get();
        require(type <= Wire.ACK_AND_RESPONSE && range > 0, "a wrong type or range");
        if (type == Wire.ACK) {
            return new ReplyHead(type, RpcStatus.SUCCESS, range, lastId, channel, 0, List.of());
        }
        require(code < RpcStatus.values().length, "an unknown status");
        require(extension == 0, "an extension header");
        require(from.remaining() >= Integer.BYTES, "no total size");
        int dataBytes = from.getInt() - RESPONSE_BYTES;
        require(dataBytes >= 0 && dataBytes <= Wire.MAX_ARRAY_BYTES, "a size out of range");
        List<Integer> offsets = getOffsets(from, dataBytes == 0 ? 0 : range - 1, dataBytes);
        require(
                from.remaining() == dataBytes || (range == 1 && from.remaining() < dataBytes),
                "a total size that is not the head and the data");
        return new ReplyHead(
                type, RpcStatus.values()[code], range, lastId, channel, dataBytes, offsets);
    }

    int idAt(int index) {
        return lastId - (range - 1) + index;
    }

    int bytesAt(int index) {
        return startOf(index + 1) - startOf(index);
    }

    ByteBuffer encode() {
        ByteBuffer to = Wire.allocate(RESPONSE_BYTES + offsets.size() * Integer.BYTES);
        to.put(Wire.firstByte(type)).put((byte) status.code());
        to.putShort((short) range).putInt(lastId);
        Wire.put24(to, channel);
        to.put((byte) 0);
        if (type != Wire.ACK) {
            to.putInt(RESPONSE_BYTES + dataBytes);
            offsets.forEach(to::putInt);
        }
        return to.flip();
    }

    private int startOf(int index) {
        if (index == 0) {
            return 0;
        }
        return index <= offsets.size() ? offsets.get(index - 1) : dataBytes;
    }

    private static List<Integer> getOffsets(ByteBuffer from, int count, int dataBytes)
            throws RpcException {
        require(from.remaining() >= count * Integer.BYTES, "too few offsets");
        List<Integer> offsets = new ArrayList<>(count);
        int previous = 0;
        for (int i = 0; i < count; i++) {
            int offset = from.getInt();
            require(offset >= previous && offset <= dataBytes, "an offset out of order");
            offsets.add(offset);
            previous = offset;
        }
        return offsets;
    }

    private static void require(boolean holds, String fault) throws RpcException {
        if (!holds) {
            throw new RpcException(RpcStatus.BAD_HEADER, "the server's reply has " + fault, true);
        }
    }
}
