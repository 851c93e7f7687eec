package io.ubswitch.endpoint.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A registered segment. Its owner may free the memory at any moment, so every copy can fail. */
public final class Region implements Buffer {
    // The rights of section 9.4.
    public static final int WRITE = 1;
    public static final int READ = 2;
    public static final int ATOMIC = 4;

    /** Stands in where a request touches no memory. */
    public static final Region NONE = local(MemorySegment.NULL);

    /** Writes a range of a mapped file through to its device. */
    public interface Medium {
        /** Returns false if it could not. */
        boolean force(long offset, long bytes);
    }

    private final TokenContext context;
    private final long address;
    private final long length;
    private final Protection protection;
    private final boolean isMapped;
    private @Nullable MemorySegment memory;
    private @Nullable Pages pages;
    private @Nullable Medium medium;

    Region(TokenContext context, long address, MemorySegment memory, Protection protection) {
        this.context = context;
        this.address = address;
        this.length = memory.byteSize();
        this.memory = memory;
        this.isMapped = memory.isMapped();
        this.protection = protection;
    }

    /** Memory for this side's own work, which has no TokenID. */
    public static Region local(MemorySegment memory) {
        return new Region(
                new TokenContext(0, false, false),
                0,
                memory,
                new Protection(0, new Tokens(), false));
    }

    public int tokenId() {
        return context.id();
    }

    public Tokens tokens() {
        return protection.tokens();
    }

    /** Whether a peer with the right token has this right. */
    public boolean allows(int right) {
        return (protection.rights() & right) != 0;
    }

    /** The UB address of the first byte. */
    public long address() {
        return address;
    }

    public long length() {
        return length;
    }

    @Override
    public boolean isUsable() {
        return memory != null && memory.scope().isAlive();
    }

    /**
     * Checks a peer's access, which needs one right, to bytes from a UB address on. The pages come
     * last, so that a stranger cannot cause a page fault.
     */
    public Syndrome check(int right, long credentials, long firstAddress, long bytes) {
        Syndrome fault = authorize(right, credentials);
        if (fault != Syndrome.NONE) {
            return fault;
        }
        if (firstAddress < address || firstAddress - address > length - bytes) {
            return Syndrome.ADDRESS_OUT_OF_RANGE;
        }
        if (!isUsable()) {
            return Syndrome.TARGET_SEGMENT_CLOSED;
        }
        return pages == null
                ? Syndrome.NONE
                : pages.check(right != READ, firstAddress - address, bytes);
    }

    /** The part of the check that each packet repeats, so that a revocation holds at once. */
    public Syndrome authorize(int right, long credentials) {
        Syndrome fault = context.check(credentials);
        return fault == Syndrome.NONE ? protection.check(right, credentials) : fault;
    }

    public Pages pages() {
        if (pages == null) {
            pages = new Pages();
        }
        return pages;
    }

    /** While it is not resident, the accesses that peers begin meet a page fault. */
    public void setResident(boolean value) {
        pages().setResident(value);
    }

    /** From now on a peer's change reaches the medium before it is answered. */
    public void makeDurable(Medium device) {
        medium = device;
    }

    /** Whether a change can be in memory, and not yet in the file that the memory stands for. */
    public boolean storesLater() {
        return isMapped && medium == null;
    }

    /** Ends a peer's change to bytes from a UB address on. */
    public Syndrome commit(long firstAddress, long bytes) {
        return medium == null || medium.force(firstAddress - address, bytes)
                ? Syndrome.NONE
                : Syndrome.MEDIUM_FAILED;
    }

    @Override
    public boolean load(long offset, MemorySegment to, long toOffset, int bytes) {
        return bytes == 0 || (memory != null && copy(memory, offset, to, toOffset, bytes));
    }

    @Override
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

    /** The memory is never touched again. */
    public void close() {
        memory = null;
    }

    TokenContext context() {
        return context;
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
