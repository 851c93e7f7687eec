package io.ubswitch.endpoint.channel;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.BitSet;

/** The format of a message of puts: a header, and a record for each put. */
final class Batch {
    static final int HEADER_BYTES = 16;
    static final int RECORD_HEADER_BYTES = 8;

    /** A record's flag: the writer's own receive mapping takes it too. */
    static final int LOCAL_COPY = 1;

    static final ValueLayout.OfLong NUMBER =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    private Batch() {}

    static void begin(MemorySegment memory, long at, long writerId, long number) {
        memory.set(NUMBER, at, writerId);
        memory.set(NUMBER, at + Long.BYTES, number);
    }

    static long writerId(MemorySegment memory, int slot) {
        return memory.get(NUMBER, Slots.at(slot));
    }

    static long number(MemorySegment memory, int slot) {
        return memory.get(NUMBER, Slots.at(slot) + Long.BYTES);
    }

    /** The header of a record. */
    static long record(int address, int flags, int length) {
        return (long) address << 32 | (long) flags << 16 | length;
    }

    static int address(long record) {
        return (int) (record >>> 32);
    }

    static boolean hasLocalCopy(long record) {
        return (record >>> 16 & LOCAL_COPY) != 0;
    }

    static int length(long record) {
        return (int) record & 0xFFFF;
    }

    /** The room for a record with so many bytes of data. */
    static int span(int length) {
        return RECORD_HEADER_BYTES + ((length + Long.BYTES - 1) & -Long.BYTES);
    }

    static boolean isWellFormed(MemorySegment memory, int slot, int length) {
        int at = HEADER_BYTES;
        while (at + RECORD_HEADER_BYTES <= length) {
            long record = memory.get(NUMBER, Slots.at(slot) + at);
            int room = Pages.SPACE_BYTES - length(record);
            if (length(record) == 0 || address(record) < 0 || address(record) > room) {
                return false;
            }
            at += span(length(record));
        }
        return at == length;
    }

    /** Whether any put falls on one of these pages. */
    static boolean touches(MemorySegment memory, int slot, int length, BitSet pages) {
        long end = pages.isEmpty() ? 0 : Slots.at(slot) + length;
        for (long at = Slots.at(slot) + HEADER_BYTES; at < end; ) {
            long record = memory.get(NUMBER, at);
            int last = Pages.of(address(record) + length(record) - 1);
            for (int page = Pages.of(address(record)); page <= last; page++) {
                if (pages.get(page)) {
                    return true;
                }
            }
            at += span(length(record));
        }
        return false;
    }
}
