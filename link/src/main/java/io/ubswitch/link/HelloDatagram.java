package io.ubswitch.link;

import static io.ubswitch.link.LinkHeader.INT;

import io.ubswitch.wire.link.Bcrc;
import io.ubswitch.wire.link.InitBlock;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Opens a session: two ids, the sizes that UDP needs, and the Init block of §4.3.3.9. */
final class HelloDatagram {
    private static final ValueLayout.OfLong LONG =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int SENDER_ID = 4;
    private static final int ECHOED_ID = 12;
    private static final int MAX_DATAGRAM_BYTES = 20;
    private static final int SOCKET_BUFFER_BYTES = 24;
    private static final int RETRY_BUFFER_BYTES = 28;
    private static final int INIT = 32;

    static final int LENGTH = INIT + InitBlock.LENGTH;

    private HelloDatagram() {}

    static boolean isWellFormed(MemorySegment buffer, long offset, int length) {
        return length >= LENGTH
                && senderId(buffer, offset) != Handshake.NO_ID
                && InitBlock.isInit(buffer, offset + INIT)
                && Bcrc.isValid(buffer, offset + INIT, InitBlock.LENGTH);
    }

    static long senderId(MemorySegment buffer, long offset) {
        return buffer.get(LONG, offset + SENDER_ID);
    }

    static long echoedId(MemorySegment buffer, long offset) {
        return buffer.get(LONG, offset + ECHOED_ID);
    }

    static LinkOffer offer(MemorySegment buffer, long offset) {
        return new LinkOffer(
                InitBlock.vlEnable(buffer, offset + INIT),
                InitBlock.flowCtrlSize(buffer, offset + INIT),
                buffer.get(INT, offset + MAX_DATAGRAM_BYTES),
                buffer.get(INT, offset + SOCKET_BUFFER_BYTES),
                buffer.get(INT, offset + RETRY_BUFFER_BYTES));
    }

    /** Writes all but the ids. */
    static void writeOffer(MemorySegment buffer, long offset, LinkOffer offer) {
        LinkHeader.writeStart(buffer, offset, LinkHeader.HELLO, LENGTH);
        buffer.set(INT, offset + MAX_DATAGRAM_BYTES, offer.maxDatagramBytes());
        buffer.set(INT, offset + SOCKET_BUFFER_BYTES, offer.socketBufferBytes());
        buffer.set(INT, offset + RETRY_BUFFER_BYTES, offer.retryBufferBytes());
        InitBlock.writeDefaults(buffer, offset + INIT);
        InitBlock.setVlEnable(buffer, offset + INIT, offer.lanes());
        InitBlock.setFlowCtrlSize(buffer, offset + INIT, offer.cellSizes());
        InitBlock.setRxbufVlShare(buffer, offset + INIT, false);
        Bcrc.seal(buffer, offset + INIT, InitBlock.LENGTH);
    }

    static void writeIds(MemorySegment buffer, long offset, long senderId, long echoedId) {
        buffer.set(LONG, offset + SENDER_ID, senderId);
        buffer.set(LONG, offset + ECHOED_ID, echoedId);
    }
}
