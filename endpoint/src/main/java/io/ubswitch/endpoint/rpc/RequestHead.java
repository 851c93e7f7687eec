package io.ubswitch.endpoint.rpc;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A Request without its data.
 *
 * @param argumentBytes those in the message and those that the table points to
 */
record RequestHead(
        FunctionId function,
        int id,
        int channel,
        boolean wantsAck,
        long argumentBytes,
        List<Dma> table) {
    static final int BYTES = 20;
    static final long MAX_ARGUMENT_BYTES = 0xFFFF_FFFFL - BYTES;

    private static final int NO_ACK = 0x80;
    private static final int DMA_COUNT = 0x3F;
    private static final int DMA_BYTES = 16;
    private static final int ID_OFFSET = 12;
    private static final int CHANNEL_OFFSET = 16;

    /** Arguments that stay in the client's memory. */
    record Dma(long bytes, long address, int tokenId) {}

    /** Whether there is enough of a Request to address an answer, even if it is wrong. */
    static boolean canBeAnswered(ByteBuffer message) {
        return message.remaining() >= BYTES && Wire.type(message) == Wire.REQUEST;
    }

    static int idOf(ByteBuffer message) {
        return message.getInt(ID_OFFSET);
    }

    static int channelOf(ByteBuffer message) {
        return message.getInt(CHANNEL_OFFSET) & 0xFF_FFFF;
    }

    /** Reads a message that can be answered, and leaves the buffer at its inline data. */
    static RequestHead get(ByteBuffer from) throws RpcException {
        Wire.checkVersion(from);
        int flags = from.position(1).get();
        FunctionId function = FunctionId.get(from);
        long totalBytes = Integer.toUnsignedLong(from.getInt());
        int id = from.getInt();
        int channel = Wire.get24(from);
        require(from.get() == 0, "extension headers are not supported");
        int count = flags & DMA_COUNT;
        require(from.remaining() >= count * DMA_BYTES, "the DMA table is cut short");
        List<Dma> table = new ArrayList<>(count);
        long argumentBytes = from.remaining() - (long) count * DMA_BYTES;
        for (int i = 0; i < count; i++) {
            var dma = new Dma(Integer.toUnsignedLong(from.getInt()), from.getLong(), from.getInt());
            require(dma.tokenId() >>> 20 == 0, "a TokenID has more than 20 bits");
            table.add(dma);
            argumentBytes += dma.bytes();
        }
        require(totalBytes == BYTES + argumentBytes, "the total size is not the head and the data");
        return new RequestHead(function, id, channel, (flags & NO_ACK) == 0, argumentBytes, table);
    }

    ByteBuffer encode() {
        ByteBuffer to = Wire.allocate(BYTES + table.size() * DMA_BYTES);
        to.put(Wire.firstByte(Wire.REQUEST)).put((byte) ((wantsAck ? 0 : NO_ACK) | table.size()));
        function.put(to);
        to.putInt((int) (BYTES + argumentBytes)).putInt(id);
        Wire.put24(to, channel);
        to.put((byte) 0);
        for (Dma dma : table) {
            to.putInt((int) dma.bytes()).putLong(dma.address()).putInt(dma.tokenId());
        }
        return to.flip();
    }

    private static void require(boolean holds, String complaint) throws RpcException {
        if (!holds) {
            throw new RpcException(RpcStatus.BAD_HEADER, complaint, false);
        }
    }
}
