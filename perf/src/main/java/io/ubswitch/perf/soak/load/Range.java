package io.ubswitch.perf.soak.load;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Segment;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * A part of a peer's segment that one slot has to itself, and the local memory that goes with it.
 *
 * @param offset where it begins in the peer's segment
 * @param model what the peer must hold there
 * @param out what requests send
 * @param in where Reads land
 */
record Range(long offset, MemorySegment model, Segment out, Segment in) {
    private static final byte BLANK = (byte) 0xA5;

    Range(Context context, long offset, int bytes) {
        this(
                offset,
                allocate(bytes),
                context.register(allocate(bytes)),
                context.register(allocate(bytes + 1)));
    }

    private static MemorySegment allocate(int bytes) {
        return Arena.ofAuto().allocate(bytes, 64);
    }

    int bytes() {
        return (int) model.byteSize();
    }

    /** Makes sure that a Read which stores nothing, or too much, is seen. */
    void blank(int length) {
        in.memory().asSlice(0, length + 1L).fill(BLANK);
    }

    /** Says how a Read of this part differs from the model, if it does. */
    Optional<String> difference(int at, int length) {
        MemorySegment read = in.memory();
        long first = MemorySegment.mismatch(read, 0, length, model, at, (long) at + length);
        if (first >= 0) {
            return Optional.of(
                    "byte %d is 0x%02x, not 0x%02x"
                            .formatted(
                                    at + first,
                                    read.get(JAVA_BYTE, first),
                                    model.get(JAVA_BYTE, at + first)));
        }
        return read.get(JAVA_BYTE, length) == BLANK
                ? Optional.empty()
                : Optional.of("a Read stored past its end");
    }
}
