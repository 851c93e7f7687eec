package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.memory.Pages;
import io.ubswitch.endpoint.memory.Protection;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.memory.TokenContext;
import io.ubswitch.endpoint.memory.Tokens;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The settings of a new segment; get one from {@link Context#segment}. */
public final class SegmentBuilder {
    private final Driver driver;
    private final MemorySegment memory;
    private int rights;
    private int token;
    private boolean checksToken = true;
    private boolean isExclusive;
    private boolean isDurable;
    private @Nullable TokenId tokenId;
    private @Nullable PageFaultHandler handler;

    SegmentBuilder(Driver driver, MemorySegment memory) {
        this.driver = driver;
        this.memory = memory;
    }

    /** Adds to what peers may do; by default nothing. */
    public SegmentBuilder access(Access... access) {
        for (Access each : access) {
            rights |=
                    switch (each) {
                        case READ -> Region.READ;
                        case WRITE -> Region.WRITE;
                        case ATOMIC -> Region.ATOMIC;
                    };
        }
        return this;
    }

    /** The value that peers must present; by default 0. */
    public SegmentBuilder token(int value) {
        token = value;
        checksToken = true;
        return this;
    }

    /** Admits any peer that knows the TokenID and the address, which a lookup gives to all. */
    public SegmentBuilder withoutToken() {
        checksToken = false;
        return this;
    }

    /** Puts it under a shared TokenID, and not one of its own. */
    public SegmentBuilder tokenId(TokenId shared) {
        tokenId = requireNonNull(shared);
        return this;
    }

    /** Whether it admits only requests with {@link Jfs#EXCLUSIVE}: the E bit. */
    public SegmentBuilder exclusive(boolean value) {
        isExclusive = value;
        return this;
    }

    /**
     * For a mapped file: whether a peer's change is forced to the device before it completes, so
     * that it {@linkplain Completion#isStored is stored}. The whole context waits meanwhile.
     */
    public SegmentBuilder durable(boolean value) {
        isDurable = value;
        return this;
    }

    /**
     * Makes each page absent until a peer first uses it and the handler has filled it. Local work
     * does not call the handler. The segment can have up to 1 TiB.
     */
    public SegmentBuilder onFirstUse(PageFaultHandler pageFiller) {
        handler = requireNonNull(pageFiller);
        return this;
    }

    /**
     * Registers the memory.
     *
     * @throws IllegalArgumentException if the memory cannot be used, or does not fit the settings
     */
    public Segment register() {
        checkMemory();
        var protection =
                new Protection(rights, checksToken ? new Tokens(token) : new Tokens(), isExclusive);
        try (var _ = driver.hold()) {
            driver.requireOpen();
            TokenContext shared = tokenId == null ? null : tokenId.contextFor(driver);
            Region region = driver.engine().entity().regions().register(memory, protection, shared);
            DemandPager pager = null;
            if (handler != null) {
                pager = new DemandPager(driver, region, memory, handler);
                region.pages().backOnDemand(pager);
            }
            if (isDurable) {
                region.makeDurable(this::force);
            }
            return new Segment(driver, memory, region, pager);
        }
    }

    private boolean force(long offset, long bytes) {
        try {
            memory.asSlice(offset, bytes).force();
            return true;
        } catch (UncheckedIOException | IllegalStateException _) {
            return false;
        }
    }

    private void checkMemory() {
        require(memory.isNative(), "heap memory cannot be registered; allocate it from an Arena");
        require(memory.scope().isAlive(), "the memory's arena is closed");
        require(
                driver.canReach(memory) && (handler == null || !Checks.isConfined(memory)),
                "the memory is confined to a thread that does not drive this context; allocate it"
                        + " from Arena.ofShared() or Arena.ofAuto()");
        require(
                !memory.isReadOnly() || (rights & (Region.WRITE | Region.ATOMIC)) == 0,
                "read-only memory cannot have Access.WRITE or Access.ATOMIC");
        require(!isDurable || memory.isMapped(), "only a mapped file can be durable");
        require(
                handler == null || memory.byteSize() <= Pages.MAX_SEGMENT_BYTES,
                "a segment that is backed on first use has at most 1 TiB");
    }

    private static void require(boolean holds, String complaint) {
        if (!holds) {
            throw new IllegalArgumentException(complaint);
        }
    }
}
