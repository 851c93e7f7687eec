package io.ubswitch.endpoint.memory;

import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A registered segment. Its owner may free the memory at any moment, so every copy can fail. */
public final class Region {
    // The rights of section 9.4.
    public static final int WRITE = 1;
    public static final int READ = 2;

    /** Stands in where a request touches no memory. */
    public static final Region NONE = new Region(0, 0, MemorySegment.NULL, 0, 0);

    private final int tokenId;
    private final long address;
    private final long length;
    private final int rights;
    private final int tokenValue;
    private final boolean isMapped;
    private @Nullable MemorySegment memory;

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
            return right == WRITE ? Syndrome.WRITE_NOT_PERMITTED : Syndrome.READ_NOT_PERMITTED;
        }
        if (firstAddress < address || firstAddress - address > length - bytes) {
            return Syndrome.ADDRESS_OUT_OF_RANGE;
        }
        return isUsable() ? Syndrome.NONE : Syndrome.TARGET_SEGMENT_CLOSED;
    }

    /** Copies bytes out; false if the memory is gone. */
    public boolean load(long offset, MemorySegment to, long toOffset, int bytes) {
        return bytes == 0 || (memory != null && copy(memory, offset, to, toOffset, bytes));
    }

    /** Copies bytes in; false if the memory is gone. */
    public boolean store(long offset, MemorySegment from, long fromOffset, int bytes) {
        return bytes == 0 || (memory != null && copy(from, fromOffset, memory, offset, bytes));
    }

    void close() {
        memory = null;
    }

    private boolean copy(
            MemorySegment from, long fromOffset, MemorySegment to, long toOffset, int bytes) {
        try {
            MemorySegment.copy(from, fromOffset, to, toOffset, bytes);
            if (isMapped) {
                surfaceFault();
            }
            return true;
        } catch (IllegalStateException | WrongThreadException | InternalError gone) {
            // In turn: a closed arena, another thread's arena, and a mapped file cut short.
            close();
            return false;
        }
    }

    /**
     * The JVM reports a fault in mapped memory late, but no later than the return of a native
     * method.
     */
    private static void surfaceFault() {
        var _ = Runtime.getRuntime().maxMemory();
    }
}
