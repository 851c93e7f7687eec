package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.memory.Region;
import java.lang.foreign.MemorySegment;

/** Registered memory, which local work can use and, if it has access rights, peers can reach. */
public final class Segment implements AutoCloseable {
    private final Driver driver;
    private final MemorySegment memory;
    private final Region region;
    private final Names names;

    Segment(Driver driver, MemorySegment memory, Region region) {
        this.driver = driver;
        this.memory = memory;
        this.region = region;
        var entry = new Directory.Entry(region.tokenId(), region.address(), region.length());
        names = new Names(driver, "segment", entry);
    }

    /** The memory that was registered. */
    public MemorySegment memory() {
        return memory;
    }

    /** Its size in bytes. */
    public long length() {
        return region.length();
    }

    /**
     * Lets peers import this segment under a name of 1 to 255 bytes, until it is closed. They need
     * its token as well.
     *
     * @return this segment
     * @throws IllegalArgumentException if another segment of the context has the name
     */
    public Segment publish(String name) {
        names.publish(Directory.Name.ofSegment(name));
        return this;
    }

    /**
     * While a segment is not resident, peers' accesses meet a page fault and are retried, as when
     * hardware finds memory paged out. Local work is not affected.
     */
    public void setResident(boolean isResident) {
        try (var _ = driver.hold()) {
            names.requireOpen();
            region.setResident(isResident);
        }
    }

    /**
     * Ends the registration. Once this returns the memory is never touched again, and work that
     * still needs it fails.
     */
    @Override
    public void close() {
        names.close(engine -> engine.entity().regions().close(region));
    }

    /** Checks that a Jetty may use this range. The caller holds the Jetty's driver. */
    Region regionFor(Driver user, long offset, long length, boolean isWritten) {
        if (!driver.equals(user)) {
            throw new IllegalArgumentException("the segment is registered with another context");
        }
        names.requireOpen();
        if (!region.isUsable()) {
            throw new IllegalStateException(
                    "the segment's memory is gone: its arena is closed or belongs to another"
                            + " thread, or its file was cut short");
        }
        if (isWritten && memory.isReadOnly()) {
            throw new IllegalArgumentException("the segment is read-only, so it cannot take data");
        }
        Checks.range("local", offset, length, region.length());
        return region;
    }
}
