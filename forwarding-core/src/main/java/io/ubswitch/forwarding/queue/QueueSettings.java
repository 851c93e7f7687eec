package io.ubswitch.forwarding.queue;

import java.util.List;
import java.util.Map;

/**
 * How one port treats the frames that wait for it.
 *
 * @param limitBytes what each lane may hold of frames that came without credit
 * @param priorityLanes the lanes served strictly first, in this order
 * @param weights the other lanes' shares of what is left; 1 for a lane not listed
 * @param bitsPerSecond the pace of egress, or {@link #UNPACED}
 */
public record QueueSettings(
        int limitBytes,
        List<Integer> priorityLanes,
        Map<Integer, Integer> weights,
        MarkSettings marking,
        long bitsPerSecond) {
    public static final long UNPACED = 0;
}
