package io.ubswitch.lab.sim.trial;

import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.memory.Region;
import java.lang.foreign.MemorySegment;

/** A registered segment between unregistered margins, which is handed out in spans with gaps. */
final class Area {
    static final int MARGIN_BYTES = 4096;

    private static final int GAP_BYTES = 8;
    private static final int RESERVE_BYTES = 48 * 1024;

    final Region region;
    final MemorySegment memory;
    private long used = Long.BYTES;

    Area(Engine engine, MemorySegment withMargins) {
        memory = withMargins.asSlice(MARGIN_BYTES, withMargins.byteSize() - 2 * MARGIN_BYTES);
        region =
                engine.entity()
                        .regions()
                        .register(memory, Region.READ | Region.WRITE | Region.ATOMIC, Life.TOKEN);
    }

    /** The most that one request may take, so that those of a fixed size always find room. */
    int spareBytes() {
        return Math.max(0, (int) (memory.byteSize() - used - RESERVE_BYTES) / 2);
    }

    /** Returns the offset of bytes that nobody else has. */
    long reserve(int length, int alignment) {
        long offset = Math.ceilDiv(used + GAP_BYTES, alignment) * alignment;
        used = offset + length;
        return offset;
    }

    Span take(byte[] before, byte[] after, int alignment) {
        long offset = reserve(before.length, alignment);
        return new Span(memory.asSlice(offset, before.length), offset, before, after);
    }

    Remote remote(int cna, long incarnation) {
        return new Remote(
                cna, incarnation, region.tokenId(), region.address(), region.length(), Life.TOKEN);
    }
}
