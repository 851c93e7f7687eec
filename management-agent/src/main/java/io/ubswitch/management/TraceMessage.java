package io.ubswitch.management;

import static io.ubswitch.management.message.Bytes.text;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.link.Neighbour;
import io.ubswitch.management.message.Bytes;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.NeighbourHeader;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What neighbours tell each other of a trace, in a private protocol of CFG 5 (§F.2.1). */
sealed interface TraceMessage {
    int PROTOCOL = 0x0110;
    int VERSION = 1;
    int QUERY = 1;
    int ANSWER = 2;
    int MESSAGE_AT = Lph.LENGTH + NeighbourHeader.LENGTH;
    int MAX_HEAD_BYTES = 128;
    int MAX_FRAME_BYTES = 1100;

    /** How many queries a second a node takes from one port. */
    int QUERIES_PER_SECOND = 200;

    long id();

    /** The number of the hop that this message is sent to. */
    int toHop();

    /** Asks what becomes of a frame that starts with these headers. */
    record Query(long id, int toHop, MemorySegment head) implements TraceMessage {}

    /** Goes back the way that the query came. */
    record Answer(long id, int toHop, Hop hop) implements TraceMessage {}

    default MemorySegment toFrame(Neighbour from, Neighbour to) {
        ByteBuffer bytes = ByteBuffer.allocate(MAX_FRAME_BYTES).position(MESSAGE_AT);
        bytes.put((byte) VERSION).put((byte) (this instanceof Query ? QUERY : ANSWER));
        bytes.putShort((short) toHop()).putLong(id());
        switch (this) {
            case Query query -> bytes.put(query.head().toArray(JAVA_BYTE));
            case Answer answer -> putHop(bytes, answer.hop());
        }
        var frame = MemorySegment.ofArray(Arrays.copyOf(bytes.array(), bytes.position()));
        Lph.write(frame, 0, 0, Cfg.NEIGHBOUR, 0, Plength.encode(bytes.position() - Lph.LENGTH));
        NeighbourHeader.setProtocol(frame, Lph.LENGTH, PROTOCOL);
        NeighbourHeader.setDestinationGuid(frame, Lph.LENGTH, to.guidHigh(), to.guidLow());
        NeighbourHeader.setSourceGuid(frame, Lph.LENGTH, from.guidHigh(), from.guidLow());
        return frame;
    }

    /** Returns null for any frame that is not a sound message of this version. */
    static @Nullable TraceMessage read(MemorySegment frame) {
        if (frame.byteSize() < MESSAGE_AT
                || frame.byteSize() > MAX_FRAME_BYTES
                || Lph.cfg(frame, 0) != Cfg.NEIGHBOUR
                || NeighbourHeader.protocol(frame, Lph.LENGTH) != PROTOCOL) {
            return null;
        }
        var bytes = ByteBuffer.wrap(frame.asSlice(MESSAGE_AT).toArray(JAVA_BYTE));
        try {
            int version = bytes.get();
            int type = bytes.get();
            int toHop = bytes.getShort();
            long id = bytes.getLong();
            if (version != VERSION || toHop < 1 || toHop > Hop.MAX_NUMBER) {
                return null;
            }
            return switch (type) {
                case QUERY -> readQuery(id, toHop, MemorySegment.ofBuffer(bytes));
                case ANSWER -> readAnswer(id, toHop, bytes);
                default -> null;
            };
        } catch (BufferUnderflowException _) {
            return null;
        }
    }

    private static @Nullable Query readQuery(long id, int toHop, MemorySegment head) {
        boolean isSound =
                toHop > 1
                        && head.byteSize() > Lph.LENGTH
                        && head.byteSize() <= MAX_HEAD_BYTES
                        && Lph.cfg(head, 0) != Cfg.NEIGHBOUR;
        return isSound ? new Query(id, toHop, head) : null;
    }

    private static @Nullable Answer readAnswer(long id, int toHop, ByteBuffer bytes) {
        int number = bytes.get();
        int vl = bytes.get() & 0xF;
        int cna = bytes.getInt();
        var hop = new Hop(number, text(bytes), cna, text(bytes), text(bytes), vl, text(bytes));
        boolean isSound =
                number > toHop
                        && number <= Hop.MAX_NUMBER
                        && (cna == SwitchNode.NO_CNA || cna >>> 24 == 0)
                        && hop.end().matches("[a-z0-9_]{0,32}");
        return isSound ? new Answer(id, toHop, hop) : null;
    }

    private static void putHop(ByteBuffer bytes, Hop hop) {
        bytes.put((byte) hop.number()).put((byte) hop.vl()).putInt(hop.cna());
        for (String text : List.of(hop.name(), hop.in(), hop.out(), hop.end())) {
            Bytes.putText(bytes, text);
        }
    }
}
