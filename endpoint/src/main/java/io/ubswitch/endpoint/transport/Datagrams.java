package io.ubswitch.endpoint.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.Mtetah;
import io.ubswitch.wire.transaction.Ofstetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transport.Nlp;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.Utph;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/**
 * Messages between well-known Jetties: each is one Send over UTP, in mode UNO. They leave ahead of
 * data, and whoever needs an answer asks again.
 */
public final class Datagrams {
    private static final int VERSION = 1;
    private static final int PREFIX_BYTES = 4;
    private static final int MAX_WAITING = 4096;
    private static final int MTETAH_AT = Utph.LENGTH + Btah.LENGTH;
    private static final int OFSTETAH_AT = MTETAH_AT + Mtetah.LENGTH;
    private static final int PAYLOAD_AT = OFSTETAH_AT + Ofstetah.LENGTH;

    /** Takes the messages for a well-known Jetty. */
    public interface Listener {
        /** Returns false if the message makes no sense. */
        boolean onMessage(int peerCna, ByteBuffer message);
    }

    private record Waiting(int peerCna, int jetty, MemorySegment message) {}

    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();
    private final IntMap<Listener> listeners = new IntMap<>();
    private final FrameWriter frames;

    Datagrams(FrameWriter frames) {
        this.frames = frames;
    }

    /** Starts a message with its version, its type and two reserved bytes. */
    public static ByteBuffer newMessage(int type, int bodyBytes) {
        return ByteBuffer.allocate(PREFIX_BYTES + bodyBytes).putInt(VERSION << 24 | type << 16);
    }

    /** Reads the start of a message; returns 0 if it is too short or of another version. */
    public static int typeOf(ByteBuffer message) {
        int prefix = message.remaining() < PREFIX_BYTES ? 0 : message.getInt();
        return prefix >>> 24 == VERSION ? (prefix >>> 16) & 0xFF : 0;
    }

    public void listen(int jetty, Listener listener) {
        listeners.put(jetty, listener);
    }

    public void send(int peerCna, int jetty, byte[] message) {
        if (frames.isLinkUp() && waiting.size() < MAX_WAITING) {
            waiting.addLast(new Waiting(peerCna, jetty, MemorySegment.ofArray(message)));
        }
    }

    /** Returns false if no listener could use the packet. */
    boolean deliver(int peerCna, Packet packet) {
        MemorySegment buffer = packet.buffer();
        if (packet.result() != ParseResult.OK
                || !packet.has(Header.BTAH)
                || Btah.taOpcode(buffer, packet.at(Header.BTAH)) != TaOpcode.SEND) {
            return false;
        }
        Listener listener = listeners.get(Mtetah.tgtTcId(buffer, packet.at(Header.MTETAH)));
        MemorySegment message = buffer.asSlice(packet.payloadOffset(), packet.payloadLength());
        return listener != null
                && listener.onMessage(peerCna, ByteBuffer.wrap(message.toArray(JAVA_BYTE)));
    }

    void transmit() {
        while (!waiting.isEmpty() && trySend(waiting.getFirst())) {
            waiting.removeFirst();
        }
    }

    private boolean trySend(Waiting next) {
        int length = (int) next.message().byteSize();
        long at = frames.begin(next.peerCna(), PAYLOAD_AT + length);
        if (at == FrameWriter.NO_ROOM) {
            return false;
        }
        MemorySegment buffer = frames.buffer();
        Utph.write(buffer, at, Rtph.paddingFor(length), Nlp.TAH);
        Btah.write(
                buffer,
                at + Utph.LENGTH,
                TaOpcode.SEND,
                Btah.FLAG_MT_EN,
                0,
                Btah.ODR_NO,
                next.jetty());
        Mtetah.write(buffer, at + MTETAH_AT, 0, Mtetah.TC_TYPE_QUEUE, next.jetty());
        Ofstetah.write(buffer, at + OFSTETAH_AT, 0);
        MemorySegment.copy(next.message(), 0, buffer, at + PAYLOAD_AT, length);
        frames.finish();
        return true;
    }
}
