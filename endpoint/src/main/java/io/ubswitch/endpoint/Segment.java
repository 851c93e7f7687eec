package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.memory.Pages;
import io.ubswitch.endpoint.memory.Region;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Registered memory, which local work can use and, if it has access rights, peers can reach. Any
 * thread may use it.
 */
public final class Segment implements AutoCloseable {
    final Region region;

    private final MemorySegment memory;
    private final Names names;
    private final @Nullable DemandPager pager;

    Segment(Driver driver, MemorySegment memory, Region region, @Nullable DemandPager pager) {
        this.pager = pager;
        this.memory = memory;
        this.region = region;
        var entry = new Directory.Entry(region.tokenId(), region.address(), region.length());
        names = new Names(driver, "segment", Descriptor.SEGMENT, entry);
    }

    /** The memory that was registered. */
    public MemorySegment memory() {
        return memory;
    }

    /** Its size in bytes. */
    public long length() {
        return region.length();
    }

    /** The TokenID that peers name it by. */
    public int tokenId() {
        return region.tokenId();
    }

    /** The UB address of its first byte. */
    public long address() {
        return region.address();
    }

    /** What peers must present. */
    public Token token() {
        return new Token(names, region.tokens());
    }

    /** A short text that a peer can import it by. It does not hold the token. */
    public String descriptor() {
        return names.descriptor();
    }

    /**
     * Lets peers import this segment under a name of 1 to 255 bytes, until it is closed. They need
     * its token as well.
     *
     * @return this segment
     * @throws IllegalArgumentException if another segment of the context has the name
     */
    public Segment publish(String name) {
        names.publish(name);
        return this;
    }

    /**
     * While a segment is not resident, peers' accesses meet a page fault and are retried, as when
     * hardware finds memory paged out. Local work is not affected.
     */
    public void setResident(boolean isResident) {
        names.whileOpen(() -> region.setResident(isResident));
    }

    /**
     * Protects pages against the changes that peers begin from now on, or ends that. Pages have 4
     * KiB, counted from the segment's start, and all that the range touches are meant.
     */
    public void setWritable(long offset, long length, boolean isWritable) {
        Checks.range("local segment", offset, length, Math.min(length(), Pages.MAX_SEGMENT_BYTES));
        if (length > 0) {
            names.whileOpen(() -> region.pages().setWritable(offset, length, isWritable));
        }
    }

    /**
     * Ends the registration. Once this returns the memory is never touched again, and work that
     * still needs it fails. It waits for a {@link PageFaultHandler} that is running.
     *
     * @throws IllegalStateException if a handler still runs after 10 s. Peers are shut out all the
     *     same, and another call waits again
     */
    @Override
    public void close() {
        try (var _ = names.driver.hold()) {
            names.close(engine -> engine.entity().regions().close(region));
            region.close(); // A context that is closing still serves its peers.
        }
        if (pager != null) {
            pager.close();
        }
    }

    /** Checks that a Jetty may use this range. The caller holds the Jetty's driver. */
    Region regionFor(Driver user, long offset, long length, boolean isWritten) {
        if (!names.driver.equals(user)) {
            throw new IllegalArgumentException("the segment is registered with another context");
        }
        names.requireOpen();
        if (!region.isUsable()) {
            throw new IllegalStateException(
                    "the segment's memory is gone: its arena is closed or belongs to another"
                            + " thread, or its file was cut short");
        }
        if (isWritten) {
            Checks.writable("segment", memory);
        }
        Checks.range("local segment", offset, length, region.length());
        return region;
    }
}
