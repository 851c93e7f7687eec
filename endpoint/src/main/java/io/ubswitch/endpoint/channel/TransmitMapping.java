package io.ubswitch.endpoint.channel;

import io.ubswitch.endpoint.FabricException;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Objects;

/**
 * Pages that this member can put to, and cannot read. Offsets count from the first of them, and
 * values are little-endian. Any thread may use it, and it needs no closing.
 *
 * <p>A put copies its data into the member's queue of 2 MiB, and waits only if that is full. A put
 * that lies within an aligned 8-byte word is never torn. A longer one that is interrupted may have
 * been made in part.
 *
 * <p>Puts throw {@link IndexOutOfBoundsException} outside the mapping, {@link
 * IllegalArgumentException} for a misaligned value, and as {@link MemoryChannel} says once the
 * member has stopped.
 */
public final class TransmitMapping {
    private final Pump pump;
    private final Outbox outbox;
    private final int start;
    private final int size;
    private final int flags;

    TransmitMapping(Pump pump, int firstPage, int pageCount, int flags) {
        this.pump = pump;
        this.flags = flags;
        outbox = pump.node.outbox;
        start = firstPage * Pages.BYTES;
        size = pageCount * Pages.BYTES;
    }

    /** Its size in bytes. */
    public long length() {
        return size;
    }

    /** Puts 8 aligned bytes. */
    public void putLong(long offset, long value) throws FabricException, InterruptedException {
        putValue(offset, value, Long.BYTES);
    }

    /** Puts 4 aligned bytes. */
    public void putInt(long offset, int value) throws FabricException, InterruptedException {
        putValue(offset, Integer.toUnsignedLong(value), Integer.BYTES);
    }

    /** Puts 2 aligned bytes. */
    public void putShort(long offset, short value) throws FabricException, InterruptedException {
        putValue(offset, Short.toUnsignedLong(value), Short.BYTES);
    }

    /** Puts a byte. */
    public void putByte(long offset, byte value) throws FabricException, InterruptedException {
        putValue(offset, Byte.toUnsignedLong(value), Byte.BYTES);
    }

    /** Puts all of any memory, on the heap too. It needs no registration. */
    public void put(long offset, MemorySegment from) throws FabricException, InterruptedException {
        put(offset, from, 0, from.byteSize());
    }

    /** Puts a part of it. */
    public void put(long offset, MemorySegment from, long fromOffset, long length)
            throws FabricException, InterruptedException {
        Bounds.range(offset, length, size);
        Objects.checkFromIndexSize(fromOffset, length, from.byteSize());
        for (long done = 0; done < length; ) {
            int address = start + (int) (offset + done);
            int taken = outbox.tryPut(address, flags, from, fromOffset + done, length - done);
            if (taken == 0) {
                pump.makeRoom();
            } else {
                pump.afterPut();
            }
            done += taken;
        }
    }

    /** Puts the remaining bytes of a buffer, and moves its position past them. */
    public void put(long offset, ByteBuffer from) throws FabricException, InterruptedException {
        put(offset, MemorySegment.ofBuffer(from));
        from.position(from.limit());
    }

    /**
     * Puts a part of a file, whose position stays as it is.
     *
     * @throws EOFException if the file is too short; nothing is put unless it shrank meanwhile
     */
    public void put(long offset, FileChannel from, long position, long length)
            throws IOException, InterruptedException {
        Bounds.range(offset, length, size);
        if (position < 0) {
            throw new IllegalArgumentException("a position cannot be negative, as is " + position);
        }
        if (position > from.size() - length) {
            throw endOfFile(position, length);
        }
        // Not straight into the queue, whose lock a slow device would keep from the whole member.
        try (Arena arena = Arena.ofConfined()) {
            ByteBuffer part = arena.allocate(Math.min(length, Slots.BYTES)).asByteBuffer();
            for (long done = 0; done < length; done += part.limit()) {
                part.clear().limit((int) Math.min(part.capacity(), length - done));
                while (part.hasRemaining()) {
                    if (from.read(part, position + done + part.position()) < 0) {
                        throw endOfFile(position, length);
                    }
                }
                put(offset + done, part.flip());
            }
        }
    }

    private void putValue(long offset, long value, int length)
            throws FabricException, InterruptedException {
        Bounds.value(offset, length, size);
        while (!outbox.tryPut(start + (int) offset, flags, value, length)) {
            pump.makeRoom();
        }
        pump.afterPut();
    }

    private static EOFException endOfFile(long position, long length) {
        return new EOFException(
                "the file does not have %d bytes from position %d".formatted(length, position));
    }
}
