package io.ubswitch.management.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.NeighbourHeader;
import java.lang.foreign.MemorySegment;

/**
 * A switch's word to a neighbour that it has its routes, in a private protocol of CFG 5 (§F.2.1).
 * It holds for as long as the link's session does.
 */
public final class ReadyNotice {
    private static final int PROTOCOL = 0x0111;
    private static final byte VERSION = 1;
    private static final int VERSION_AT = Lph.LENGTH + NeighbourHeader.LENGTH;
    private static final int LENGTH = VERSION_AT + 2;

    private ReadyNotice() {}

    public static boolean isOne(MemorySegment buffer, long offset, int length) {
        return Lph.cfg(buffer, offset) == Cfg.NEIGHBOUR
                && length >= LENGTH
                && NeighbourHeader.protocol(buffer, offset + Lph.LENGTH) == PROTOCOL
                && buffer.get(JAVA_BYTE, offset + VERSION_AT) == VERSION;
    }

    public static MemorySegment toFrame(Guid from, Guid to) {
        var frame = MemorySegment.ofArray(new byte[LENGTH]);
        Lph.write(frame, 0, 0, Cfg.NEIGHBOUR, 0, Plength.encode(LENGTH - Lph.LENGTH));
        NeighbourHeader.setProtocol(frame, Lph.LENGTH, PROTOCOL);
        NeighbourHeader.setDestinationGuid(frame, Lph.LENGTH, to.high(), to.low());
        NeighbourHeader.setSourceGuid(frame, Lph.LENGTH, from.high(), from.low());
        frame.set(JAVA_BYTE, VERSION_AT, VERSION);
        return frame;
    }
}
