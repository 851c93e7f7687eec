package io.ubswitch.endpoint;

import java.net.InetSocketAddress;
import java.time.Duration;

/** Checks of arguments, with the messages that users see. */
final class Checks {
    private static final int MAX_CNA = 0xFF_FFFF;

    /** Longer timeouts count as this, so that sums of nanoseconds cannot overflow. */
    private static final Duration FOR_EVER = Duration.ofDays(100 * 365);

    private Checks() {}

    static String cnaText(int cna) {
        return "0x%06X".formatted(cna);
    }

    static int cna(int cna) {
        if (cna < 1 || cna > MAX_CNA) {
            throw new IllegalArgumentException(
                    "a CNA is from 0x000001 to 0xFFFFFF, not " + cnaText(cna));
        }
        return cna;
    }

    static InetSocketAddress udpAddress(String role, InetSocketAddress address) {
        if (address.getPort() == 0) {
            throw new IllegalArgumentException(
                    "the %s address needs a port, since each end of a link names the other's"
                            .formatted(role));
        }
        return address;
    }

    static long timeoutNs(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("a timeout cannot be negative, as is " + timeout);
        }
        return (timeout.compareTo(FOR_EVER) > 0 ? FOR_EVER : timeout).toNanos();
    }

    static void range(String side, long offset, long length, long size) {
        if (offset < 0 || length < 0 || offset > size - length) {
            throw new IndexOutOfBoundsException(
                    "%d bytes at offset %d do not lie within the %s segment of %d bytes"
                            .formatted(length, offset, side, size));
        }
    }
}
