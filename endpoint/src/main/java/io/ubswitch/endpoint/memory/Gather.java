package io.ubswitch.endpoint.memory;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A scatter-gather list: ranges of segments, used as one buffer. */
public final class Gather implements Buffer {
    public static final int MAX_RANGES = 32;

    private final Region[] regions = new Region[MAX_RANGES];
    private final long[] offsets = new long[MAX_RANGES];
    private final long[] lengths = new long[MAX_RANGES];
    private int count;

    public void add(Region region, long offset, long length) {
        regions[count] = region;
        offsets[count] = offset;
        lengths[count++] = length;
    }

    public boolean isEmpty() {
        return count == 0;
    }

    public void clear() {
        Arrays.fill(regions, 0, count, Region.NONE);
        count = 0;
    }

    @Override
    public boolean isUsable() {
        for (int i = 0; i < count; i++) {
            if (!regions[i].isUsable()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean load(long offset, MemorySegment to, long toOffset, int bytes) {
        return copy(false, offset, to, toOffset, bytes);
    }

    @Override
    public boolean store(long offset, MemorySegment from, long fromOffset, int bytes) {
        return copy(true, offset, from, fromOffset, bytes);
    }

    private boolean copy(boolean stores, long offset, MemorySegment other, long at, int bytes) {
        long skipped = offset;
        for (int i = 0, done = 0; done < bytes; i++) {
            int part = Math.clamp(lengths[i] - skipped, 0, bytes - done);
            long place = offsets[i] + skipped;
            if (stores
                    ? !regions[i].store(place, other, at + done, part)
                    : !regions[i].load(place, other, at + done, part)) {
                return false;
            }
            done += part;
            skipped = Math.max(0, skipped - lengths[i]);
        }
        return true;
    }
}
