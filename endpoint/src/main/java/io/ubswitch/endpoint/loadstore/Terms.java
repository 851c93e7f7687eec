package io.ubswitch.endpoint.loadstore;

import java.time.Duration;

/** How a Home divides its memory, and how long it trusts a silent holder. */
record Terms(long length, int rangeBytes, long leaseNs) {
    /** The unit in which stores are tracked and written back. */
    static final int LINE_BYTES = 64;

    static final Duration USUAL_LEASE = Duration.ofSeconds(10);

    private static final long MAX_BYTES = 1L << 40;
    private static final int MAX_RANGE_BYTES = 16 << 20;
    private static final int MAX_RANGES = 1 << 18;
    private static final Duration SHORTEST_LEASE = Duration.ofMillis(10);
    private static final Duration LONGEST_LEASE = Duration.ofHours(1);

    /** Checks what a user or a Home has stated. */
    static Terms of(long length, int rangeBytes, Duration lease) {
        if (length < 1 || length > MAX_BYTES) {
            throw new IllegalArgumentException("the memory has 1 byte to 1 TiB, not " + length);
        }
        if (rangeBytes < 1 || rangeBytes > MAX_RANGE_BYTES || rangeBytes % LINE_BYTES != 0) {
            throw new IllegalArgumentException(
                    "a range has a multiple of 64 bytes, up to 16 MiB, not " + rangeBytes);
        }
        if (Math.ceilDiv(length, rangeBytes) > MAX_RANGES) {
            throw new IllegalArgumentException(
                    "%d bytes are more than %d ranges of %d bytes; choose larger ones"
                            .formatted(length, MAX_RANGES, rangeBytes));
        }
        if (lease.compareTo(SHORTEST_LEASE) < 0 || lease.compareTo(LONGEST_LEASE) > 0) {
            throw new IllegalArgumentException("a lease is 10 ms to 1 hour, not " + lease);
        }
        return new Terms(length, rangeBytes, lease.toNanos());
    }

    /** The preferred size of a range, doubled until the memory has few enough of them. */
    static int rangeBytesFor(long length, int preferred) {
        int bytes = preferred;
        while (bytes < MAX_RANGE_BYTES && Math.ceilDiv(length, bytes) > MAX_RANGES) {
            bytes *= 2;
        }
        return bytes;
    }

    int rangeCount() {
        return (int) Math.ceilDiv(length, rangeBytes);
    }

    int rangeOf(long offset) {
        return (int) (offset / rangeBytes);
    }

    long startOf(int range) {
        return (long) range * rangeBytes;
    }

    long endOf(int range) {
        return Math.min(length, startOf(range + 1));
    }
}
