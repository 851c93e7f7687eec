package io.ubswitch.perf.jmh;

import io.ubswitch.link.Link;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transport.TpOpcode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.function.IntUnaryOperator;

/** Frames of one length and many flows, end to end in native memory, as GRO delivers them. */
public final class Batch {
    public static final int FRAMES = 64;

    public final MemorySegment memory;
    public final int length;

    /** RTP writes with 24-bit addresses, routed per flow. */
    public Batch(int length, IntUnaryOperator cnaByIndex) {
        this.length = length;
        memory = Arena.ofAuto().allocate((long) FRAMES * length, 64);
        for (int index = 0; index < FRAMES; index++) {
            ByteBuffer frame =
                    ByteBuffer.allocate(length)
                            .putInt(7 << 16 | 2 << 14 | Plength.encode(length - 4))
                            .putInt(0x000101 << 8)
                            .putInt(7, cnaByIndex.applyAsInt(index) << 8)
                            .put(12, (byte) index)
                            .put(13, (byte) Nth24.NLP_RTPH)
                            .put(14, (byte) TpOpcode.RTP_DATA)
                            .put(30, (byte) TaOpcode.WRITE);
            memory.asSlice(offset(index)).copyFrom(MemorySegment.ofArray(frame.array()));
            new Icrc().seal(memory, offset(index), length);
        }
    }

    public long offset(int index) {
        return (long) index * length;
    }

    /** As datagrams for a raw link. */
    public void deliverTo(Link link) {
        for (int index = 0; index < FRAMES; index++) {
            link.onDatagram(memory, offset(index), length);
        }
    }
}
