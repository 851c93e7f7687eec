package io.ubswitch.forwarding;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The network partitions that may use a port (§5.3.3). Only IP-format frames carry an NPI. */
public final class NpiFilter {
    public static final NpiFilter OPEN = new NpiFilter(null);

    private final int @Nullable [] sortedIds;

    private NpiFilter(int @Nullable [] sortedIds) {
        this.sortedIds = sortedIds;
    }

    /** Passes these partition ids, at either privilege. */
    public static NpiFilter allowing(Collection<Integer> ids) {
        return new NpiFilter(ids.stream().mapToInt(Integer::intValue).sorted().toArray());
    }

    /** The frame must have a whole network header. */
    boolean passes(MemorySegment frame, long offset) {
        if (sortedIds == null) {
            return true;
        }
        int cfg = Lph.cfg(frame, offset);
        return (cfg != Cfg.IPV4 && cfg != Cfg.IPV6)
                || Arrays.binarySearch(sortedIds, NthIp.npiId(frame, offset + Lph.LENGTH)) >= 0;
    }
}
