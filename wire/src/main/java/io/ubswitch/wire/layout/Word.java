package io.ubswitch.wire.layout;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The unit of memory access. Each has its own code, so an access inlines to one instruction. */
enum Word {
    BYTE {
        @Override
        long load(MemorySegment buffer, long offset) {
            return buffer.get(ValueLayout.JAVA_BYTE, offset);
        }

        @Override
        void store(MemorySegment buffer, long offset, long value) {
            buffer.set(ValueLayout.JAVA_BYTE, offset, (byte) value);
        }
    },
    SHORT {
        @Override
        long load(MemorySegment buffer, long offset) {
            return buffer.get(BigEndian.SHORT, offset);
        }

        @Override
        void store(MemorySegment buffer, long offset, long value) {
            buffer.set(BigEndian.SHORT, offset, (short) value);
        }
    },
    INT {
        @Override
        long load(MemorySegment buffer, long offset) {
            return buffer.get(BigEndian.INT, offset);
        }

        @Override
        void store(MemorySegment buffer, long offset, long value) {
            buffer.set(BigEndian.INT, offset, (int) value);
        }
    },
    LONG {
        @Override
        long load(MemorySegment buffer, long offset) {
            return buffer.get(BigEndian.LONG, offset);
        }

        @Override
        void store(MemorySegment buffer, long offset, long value) {
            buffer.set(BigEndian.LONG, offset, value);
        }
    };

    /** The smallest word of at least so many bytes. */
    static Word holding(int bytes) {
        return switch (bytes) {
            case 1 -> BYTE;
            case 2 -> SHORT;
            case 3, 4 -> INT;
            case 5, 6, 7, 8 -> LONG;
            default -> throw new IllegalArgumentException("no word holds " + bytes + " bytes");
        };
    }

    int bytes() {
        return 1 << ordinal();
    }

    abstract long load(MemorySegment buffer, long offset);

    abstract void store(MemorySegment buffer, long offset, long value);
}
