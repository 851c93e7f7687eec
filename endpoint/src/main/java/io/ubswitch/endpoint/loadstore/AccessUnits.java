package io.ubswitch.endpoint.loadstore;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Lends a mapping's units to threads. It makes another unit where it could wait for one, since the
 * access that would free one may be waiting for this access.
 */
final class AccessUnits {
    static final int MAX_UNITS = 16_384;

    private final Supplier<AccessUnit> maker;
    private final Set<AccessUnit> all = new HashSet<>();
    private final ArrayDeque<AccessUnit> idle = new ArrayDeque<>();
    private long retiredBypassRequests;
    private long retiredChannelRequests;
    private boolean isClosed;

    AccessUnits(Supplier<AccessUnit> maker) {
        this.maker = maker;
    }

    synchronized AccessUnit take() {
        if (isClosed) {
            throw new IllegalStateException("the mapping is closed");
        }
        if (!idle.isEmpty()) {
            return idle.pop();
        }
        if (all.size() == MAX_UNITS) {
            throw new IllegalStateException(
                    "a mapping carries at most %d accesses at a time".formatted(MAX_UNITS));
        }
        AccessUnit unit = maker.get();
        all.add(unit);
        return unit;
    }

    synchronized void give(AccessUnit unit) {
        if (isClosed || unit.isAbandoned()) {
            retire(unit);
        } else {
            idle.push(unit);
        }
    }

    synchronized long bypassRequests() {
        return retiredBypassRequests + all.stream().mapToLong(AccessUnit::bypassRequests).sum();
    }

    synchronized long channelRequests() {
        return retiredChannelRequests + all.stream().mapToLong(AccessUnit::channelRequests).sum();
    }

    synchronized void close() {
        isClosed = true;
        idle.forEach(this::retire);
        idle.clear();
        all.forEach(AccessUnit::cancel);
    }

    private void retire(AccessUnit unit) {
        unit.close();
        all.remove(unit);
        retiredBypassRequests += unit.bypassRequests();
        retiredChannelRequests += unit.channelRequests();
    }
}
