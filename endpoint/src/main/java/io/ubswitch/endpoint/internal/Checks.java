package io.ubswitch.endpoint.internal;

import io.ubswitch.endpoint.memory.Atomics;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.transport.Datagrams;
import io.ubswitch.link.LinkSettings;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Checks of arguments, with the messages that users see. */
public final class Checks {
    private static final int MAX_CNA = 0xFF_FFFF;

    /** Longer timeouts count as this, so that sums of nanoseconds cannot overflow. */
    public static final long FOR_EVER_NS = Long.MAX_VALUE / 4;

    /** Never started, so no memory is confined to it. */
    private static final Thread STRANGER = Thread.ofVirtual().unstarted(() -> {});

    private Checks() {}

    public static boolean isConfined(MemorySegment memory) {
        return !memory.isAccessibleBy(STRANGER);
    }

    public static MemorySegment usableHere(MemorySegment memory) {
        if (!memory.scope().isAlive() || !memory.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalStateException(
                    "the memory's arena is closed, or confined to another thread");
        }
        return memory;
    }

    public static int wellKnownId(int id) {
        if (!Datagrams.isForUsers(id)) {
            throw new IllegalArgumentException(
                    "a well-known id is 32 to 1022, or 2 for sockets, not " + id);
        }
        return id;
    }

    public static String cnaText(int cna) {
        return "0x%06X".formatted(cna);
    }

    public static int cna(int cna) {
        if (cna < 1 || cna > MAX_CNA) {
            throw new IllegalArgumentException(
                    "a CNA is from 0x000001 to 0xFFFFFF, not " + cnaText(cna));
        }
        return cna;
    }

    public static int within(String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(
                    "%s is %d to %d, not %d".formatted(what, least, most, value));
        }
        return value;
    }

    public static int atomicSize(int bytes) {
        if (!Atomics.isSize(bytes)) {
            throw new IllegalArgumentException(
                    "an atomic has 1, 2, 4, 8, 16, 32 or 64 bytes, not " + bytes);
        }
        return bytes;
    }

    public static int lane(int lane) {
        return within("a lane", lane, 0, LinkSettings.MAX_LANES - 1);
    }

    public static int serviceLevel(int sl) {
        return within("a service level", sl, 0, NetworkSettings.SERVICE_LEVELS - 1);
    }

    public static int npiId(int id) {
        return within("a network partition", id, 1, NetworkSettings.LOW_PRIVILEGE - 1);
    }

    public static InetSocketAddress udpAddress(String role, InetSocketAddress address) {
        if (address.getPort() == 0) {
            throw new IllegalArgumentException(
                    "the %s address needs a port, since each end of a link names the other's"
                            .formatted(role));
        }
        return address;
    }

    public static long timeoutNs(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("a timeout cannot be negative, as is " + timeout);
        }
        return Math.min(TimeUnit.NANOSECONDS.convert(timeout), FOR_EVER_NS);
    }

    public static long positiveTimeoutNs(Duration timeout) {
        if (!timeout.isPositive()) {
            throw new IllegalArgumentException("a timeout must be positive, not " + timeout);
        }
        return timeoutNs(timeout);
    }

    public static MemorySegment writable(String what, MemorySegment memory) {
        if (memory.isReadOnly()) {
            throw new IllegalArgumentException(
                    "the " + what + " is read-only, so it cannot take data");
        }
        return memory;
    }

    public static void range(String what, long offset, long bytes, long segmentBytes) {
        if (offset < 0 || bytes < 0 || offset > segmentBytes - bytes) {
            throw new IndexOutOfBoundsException(
                    "%d bytes at offset %d do not lie within the %s of %d bytes"
                            .formatted(bytes, offset, what, segmentBytes));
        }
    }
}
