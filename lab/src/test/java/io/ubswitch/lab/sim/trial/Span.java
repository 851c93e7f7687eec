package io.ubswitch.lab.sim.trial;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Bytes that belong to one request alone: what they hold before it, and what they must after. */
final class Span {
    /** What memory holds where nothing may write. */
    static final byte BLANK = (byte) 0xA5;

    static final long NEVER = Long.MAX_VALUE;

    /** What a request has in place of a span that it does not need. */
    static final Span NONE =
            new Span(MemorySegment.ofArray(new byte[0]), 0, new byte[0], new byte[0]);

    private static final byte REUSED = 0x3C;
    private static final MemorySegment BLANKS =
            MemorySegment.ofArray(filled(Life.MEMORY_BYTES, BLANK));
    private static final MemorySegment REUSEDS =
            MemorySegment.ofArray(filled(Life.MEMORY_BYTES, REUSED));

    /** The place within its segment. */
    final long offset;

    final byte[] after;

    // The moments, by the checker's count, at which it first changed and was first complete.
    long touchedAt = NEVER;
    long wholeAt;

    private final MemorySegment bytes;
    private final byte[] before;
    private boolean isReused;

    Span(MemorySegment bytes, long offset, byte[] before, byte[] after) {
        this.bytes = bytes;
        this.offset = offset;
        this.before = before;
        this.after = after;
        bytes.copyFrom(MemorySegment.ofArray(before));
        wholeAt = Arrays.equals(before, after) ? 0 : NEVER;
    }

    static byte[] blank(int length) {
        return filled(length, BLANK);
    }

    /** The offset of the first byte that has been written, or -1. */
    static long firstWritten(MemorySegment memory) {
        return MemorySegment.mismatch(memory, 0, memory.byteSize(), BLANKS, 0, memory.byteSize());
    }

    void look(long moment) {
        if (wholeAt != NEVER || isReused) {
            return;
        }
        if (touchedAt == NEVER && !holds(before)) {
            touchedAt = moment;
        }
        if (touchedAt != NEVER && holds(after)) {
            wholeAt = moment;
        }
    }

    boolean isWhole() {
        return holds(after);
    }

    long asLong() {
        return bytes.get(JAVA_LONG, 0);
    }

    /**
     * Whether every byte is as it was or as it should become; once reused, as its owner left it.
     */
    boolean isSound() {
        if (isReused) {
            return MemorySegment.mismatch(bytes, 0, after.length, REUSEDS, 0, after.length) < 0;
        }
        if (holds(after) || holds(before)) {
            return true;
        }
        byte[] now = bytes.toArray(JAVA_BYTE);
        return IntStream.range(0, now.length)
                .allMatch(i -> now[i] == before[i] || now[i] == after[i]);
    }

    /** The owner puts the bytes to another use, so a late or a second access will show. */
    void reuse() {
        if (after.length > 0) {
            bytes.fill(REUSED);
            isReused = true;
        }
    }

    void erase() {
        bytes.fill(BLANK);
    }

    private boolean holds(byte[] expected) {
        return bytes.mismatch(MemorySegment.ofArray(expected)) < 0;
    }

    private static byte[] filled(int length, byte value) {
        byte[] all = new byte[length];
        Arrays.fill(all, value);
        return all;
    }
}
