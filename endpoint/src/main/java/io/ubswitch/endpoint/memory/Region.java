package io.ubswitch.endpoint.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A registered segment. Its owner may free the memory at any moment, so every copy can fail. */
public final class Region {
    // The rights of section 9.4.
    public static final int WRITE = 1;
    public static final int READ = 2;
    public static final int ATOMIC = 4;

    /** Stands in where a request touches no memory. */
    public static final Region NONE = new Region(0, 0, MemorySegment.NULL, 0, 0);

    private final int tokenId;
    private final long address;
    private final long length;
    private final int rights;
    private final int tokenValue;
    private final boolean isMapped;
    private @Nullable MemorySegment memory;
    private boolean isResident = true;

    Region(int tokenId, long address, MemorySegment memory, int rights, int tokenValue) {
        this.tokenId = tokenId;
        this.address = address;
        this.length = memory.byteSize();
        this.memory = memory;
        this.isMapped = memory.isMapped();
        this.rights = rights;
        this.tokenValue = tokenValue;
    }

    public int tokenId() {
        return tokenId;
    }

    /** The UB address of the first byte. */
    public long address() {
        return address;
    }

    public long length() {
        return length;
    }

    public boolean isUsable() {
        return memory != null && memory.scope().isAlive();
    }

    /** Checks a peer's access, which needs one right, to bytes from a UB address on. */
    public Syndrome check(int right, int offeredToken, long firstAddress, long bytes) {
        if (offeredToken != tokenValue) {
            return Syndrome.TOKEN_VALUE_MISMATCH;
        }
        if ((rights & right) == 0) {
            return switch (right) {
                case WRITE -> Syndrome.WRITE_NOT_PERMITTED;
                case READ -> Syndrome.READ_NOT_PERMITTED;
                default -> Syndrome.ATOMIC_NOT_PERMITTED;
            };
        }
        if (firstAddress < address || firstAddress - address > length - bytes) {
            return Syndrome.ADDRESS_OUT_OF_RANGE;
        }
        if (!isUsable()) {
            return Syndrome.TARGET_SEGMENT_CLOSED;
        }
        return isResident ? Syndrome.NONE : Syndrome.PAGE_NOT_PRESENT;
    }

    /** While it is not resident, the accesses that peers begin meet a page fault. */
    public void setResident(boolean value) {
        isResident = value;
    }

    /** Copies bytes out; false if the memory is gone. */
    public boolean load(long offset, MemorySegment to, long toOffset, int bytes) {
        return bytes == 0 || (memory != null && copy(memory, offset, to, toOffset, bytes));
    }

    /** Copies bytes in; false if the memory is gone. */
    public boolean store(long offset, MemorySegment from, long fromOffset, int bytes) {
        return bytes == 0 || (memory != null && copy(from, fromOffset, memory, offset, bytes));
    }

    /** Copies bytes out, to the start of an array; false if the memory is gone. */
    public boolean load(long offset, byte[] to, int bytes) {
        if (memory == null) {
            return false;
        }
        try {
            MemorySegment.copy(memory, JAVA_BYTE, offset, to, 0, bytes);
            return isIntact();
        } catch (IllegalStateException | WrongThreadException | InternalError _) {
            return lose();
        }
    }

    /** Copies bytes in, from the start of an array; false if the memory is gone. */
    public boolean store(long offset, byte[] from, int bytes) {
        if (bytes == 0 || memory == null) {
            return bytes == 0;
        }
        try {
            MemorySegment.copy(from, 0, memory, JAVA_BYTE, offset, bytes);
            return isIntact();
        } catch (IllegalStateException | WrongThreadException | InternalError _) {
            return lose();
        }
    }

    /** Stores an aligned word in one step; false if the memory is gone. */
    public boolean publish(long offset, long value) {
        if (memory == null) {
            return false;
        }
        try {
            Words.publish(memory, offset, value);
            return isIntact();
        } catch (IllegalStateException | WrongThreadException | InternalError _) {
            return lose();
        }
    }

    /** Carries out an aligned atomic; false if the memory is gone. */
    public boolean apply(Atomics atomic, long offset) {
        if (memory == null) {
            return false;
        }
        try {
            Words.apply(atomic, memory, offset);
            return isIntact();
        } catch (IllegalStateException | WrongThreadException | InternalError _) {
            return lose();
        }
    }

    void close() {
        memory = null;
    }

    private boolean copy(
            MemorySegment from, long fromOffset, MemorySegment to, long toOffset, int bytes) {
        try {
            MemorySegment.copy(from, fromOffset, to, toOffset, bytes);
            return isIntact();
        } catch (IllegalStateException | WrongThreadException | InternalError _) {
            return lose();
        }
    }

    /**
     * Follows, in the order of their exceptions: a closed arena, another thread's, a file cut
     * short.
     */
    private boolean lose() {
        close();
        return false;
    }

    /**
     * Returns true or throws. The JVM reports a fault in mapped memory late, but no later than the
     * return of a native method.
     */
    private boolean isIntact() {
        return !isMapped || Runtime.getRuntime().maxMemory() > 0;
    }
}
