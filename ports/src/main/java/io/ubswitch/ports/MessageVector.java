package io.ubswitch.ports;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;

/** The C structures of recvmmsg and sendmmsg: mmsghdr, iovec, and one cmsghdr for each message. */
final class MessageVector {
    static final int SOL_UDP = 17;
    static final int UDP_SEGMENT = 103;
    static final int UDP_GRO = 104;

    private static final long HEADER_BYTES = 64;
    private static final long MSG_IOV = 16;
    private static final long MSG_IOVLEN = 24;
    private static final long MSG_CONTROL = 32;
    private static final long MSG_CONTROLLEN = 40;
    private static final long MSG_LEN = 56;

    private static final long IOVEC_BYTES = 16;
    private static final long IOV_LEN = 8;

    private static final long CONTROL_BYTES = 24;
    private static final long CMSG_LEVEL = 8;
    private static final long CMSG_TYPE = 12;
    private static final long CMSG_DATA = 16;

    private final MemorySegment headers;
    private final MemorySegment blocks;
    private final MemorySegment controls;

    MessageVector(int messageCount, int blockCount) {
        var arena = new OwnLines();
        headers = arena.allocate(messageCount * HEADER_BYTES, HEADER_BYTES);
        blocks = arena.allocate(blockCount * IOVEC_BYTES, IOVEC_BYTES);
        controls = arena.allocate(messageCount * CONTROL_BYTES, Long.BYTES);
        for (int message = 0; message < messageCount; message++) {
            long control = message * CONTROL_BYTES;
            headers.set(
                    JAVA_LONG, message * HEADER_BYTES + MSG_CONTROL, controls.address() + control);
            controls.set(JAVA_LONG, control, CMSG_DATA + Short.BYTES);
            controls.set(JAVA_INT, control + CMSG_LEVEL, SOL_UDP);
            controls.set(JAVA_INT, control + CMSG_TYPE, UDP_SEGMENT);
        }
    }

    long address(int message) {
        return headers.address() + message * HEADER_BYTES;
    }

    void setBlock(int block, long address, long length) {
        blocks.set(JAVA_LONG, block * IOVEC_BYTES, address);
        blocks.set(JAVA_LONG, block * IOVEC_BYTES + IOV_LEN, length);
    }

    long blockAddress(int block) {
        return blocks.get(JAVA_LONG, block * IOVEC_BYTES);
    }

    long blockLength(int block) {
        return blocks.get(JAVA_LONG, block * IOVEC_BYTES + IOV_LEN);
    }

    void setBlocks(int message, int firstBlock, int blockCount) {
        headers.set(
                JAVA_LONG,
                message * HEADER_BYTES + MSG_IOV,
                blocks.address() + firstBlock * IOVEC_BYTES);
        headers.set(JAVA_LONG, message * HEADER_BYTES + MSG_IOVLEN, blockCount);
    }

    /** Asks the kernel to cut the message into datagrams of this size; 0 sends it whole. */
    void setSegmentBytes(int message, int segmentBytes) {
        controls.set(JAVA_SHORT, message * CONTROL_BYTES + CMSG_DATA, (short) segmentBytes);
        setControlLength(message, segmentBytes == 0 ? 0 : CONTROL_BYTES);
    }

    /** The kernel overwrites the room for control data, so this precedes every receive. */
    void expectSegmentBytes(int message) {
        setControlLength(message, CONTROL_BYTES);
    }

    void setReceivedBytes(int message, int bytes) {
        headers.set(JAVA_INT, message * HEADER_BYTES + MSG_LEN, bytes);
    }

    int receivedBytes(int message) {
        return headers.get(JAVA_INT, message * HEADER_BYTES + MSG_LEN);
    }

    /**
     * The size of the datagrams that GRO joined into a message, or the whole length if just one.
     */
    int receivedSegmentBytes(int message) {
        boolean isJoined = headers.get(JAVA_LONG, message * HEADER_BYTES + MSG_CONTROLLEN) != 0;
        return isJoined
                ? controls.get(JAVA_INT, message * CONTROL_BYTES + CMSG_DATA)
                : receivedBytes(message);
    }

    private void setControlLength(int message, long length) {
        headers.set(JAVA_LONG, message * HEADER_BYTES + MSG_CONTROLLEN, length);
    }
}
