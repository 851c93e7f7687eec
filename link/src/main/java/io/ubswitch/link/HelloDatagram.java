package io.ubswitch.link;

import static io.ubswitch.link.LinkHeader.INT;

import io.ubswitch.wire.link.Bcrc;
import io.ubswitch.wire.link.InitBlock;
import io.ubswitch.wire.link.ParamExchg;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * Opens a session: two ids, the sizes that UDP needs, the Init block of §4.3.3.9, and the neighbour
 * advertisement of §10.4.4.
 */
final class HelloDatagram {
    private static final ValueLayout.OfLong LONG =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int SENDER_ID = 4;
    private static final int ECHOED_ID = 12;
    private static final int MAX_DATAGRAM_BYTES = 20;
    private static final int SOCKET_BUFFER_BYTES = 24;
    private static final int RETRY_BUFFER_BYTES = 28;
    private static final int INIT = 32;
    private static final int ADVERTISEMENT = INIT + InitBlock.LENGTH;

    static final int LENGTH = ADVERTISEMENT + ParamExchg.ADVERTISEMENT_LENGTH;

    private HelloDatagram() {}

    static boolean isWellFormed(MemorySegment buffer, long offset, int length) {
        return length >= LENGTH
                && senderId(buffer, offset) != Handshake.NO_ID
                && InitBlock.isInit(buffer, offset + INIT)
                && Bcrc.isValid(buffer, offset + INIT, InitBlock.LENGTH)
                && Bcrc.isValid(buffer, offset + ADVERTISEMENT, ParamExchg.ADVERTISEMENT_LENGTH);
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
                buffer.get(INT, offset + RETRY_BUFFER_BYTES),
                InitBlock.rxbufVlShare(buffer, offset + INIT));
    }

    static Neighbour sender(MemorySegment buffer, long offset) {
        long block = offset + ADVERTISEMENT;
        return new Neighbour(
                ParamExchg.guidHigh(buffer, block),
                ParamExchg.guidLow(buffer, block),
                ParamExchg.portIndex(buffer, block));
    }

    /** Writes all but the ids. */
    static void writeOffer(MemorySegment buffer, long offset, LinkOffer offer, Neighbour self) {
        LinkHeader.writeStart(buffer, offset, LinkHeader.HELLO, LENGTH);
        buffer.set(INT, offset + MAX_DATAGRAM_BYTES, offer.maxDatagramBytes());
        buffer.set(INT, offset + SOCKET_BUFFER_BYTES, offer.socketBufferBytes());
        buffer.set(INT, offset + RETRY_BUFFER_BYTES, offer.retryBufferBytes());
        InitBlock.writeDefaults(buffer, offset + INIT);
        InitBlock.setVlEnable(buffer, offset + INIT, offer.lanes());
        InitBlock.setFlowCtrlSize(buffer, offset + INIT, offer.cellSizes());
        InitBlock.setRxbufVlShare(buffer, offset + INIT, offer.poolsCredit());
        Bcrc.seal(buffer, offset + INIT, InitBlock.LENGTH);
        ParamExchg.writeAdvertisement(
                buffer, offset + ADVERTISEMENT, self.portIndex(), self.guidHigh(), self.guidLow());
    }

    static void writeIds(MemorySegment buffer, long offset, long senderId, long echoedId) {
        buffer.set(LONG, offset + SENDER_ID, senderId);
        buffer.set(LONG, offset + ECHOED_ID, echoedId);
    }
}
