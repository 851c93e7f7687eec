package io.ubswitch.endpoint;

import io.ubswitch.endpoint.memory.TokenContext;

/** A TokenID that {@linkplain SegmentBuilder#tokenId several segments} share. */
public final class TokenId implements AutoCloseable {
    private final Driver driver;
    private final TokenContext context;

    TokenId(Driver driver, TokenContext context) {
        this.driver = driver;
        this.context = context;
    }

    /** Its 20 bits. */
    public int value() {
        return context.id();
    }

    /** Shuts peers out of all its segments, at once and for good. Local work goes on. */
    @Override
    public void close() {
        try (var _ = driver.hold()) {
            driver.engine().entity().regions().invalidate(context);
        }
    }

    /** The caller holds the driver. */
    TokenContext contextFor(Driver user) {
        if (!driver.equals(user)) {
            throw new IllegalArgumentException("the TokenID belongs to another context");
        }
        if (!context.isValid()) {
            throw new IllegalStateException("the TokenID is closed");
        }
        return context;
    }
}
