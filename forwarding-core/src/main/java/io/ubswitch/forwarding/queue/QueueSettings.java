package io.ubswitch.forwarding.queue;

import java.util.List;
import java.util.Map;

/**
 * How one port treats the frames that wait for it.
 *
 * @param limitBytes what each lane may hold before it refuses frames that came without credit
 * @param priorityLanes the lanes served strictly first, in this order
 * @param weights the other lanes' shares of what is left; 1 for a lane not listed
 * @param markFromBytes the lane backlog above which congestion marking starts
 * @param markAllBytes the lane backlog from which every frame is marked
 * @param bitsPerSecond the pace of egress, or {@link #UNPACED}
 */
public record QueueSettings(
        int limitBytes,
        List<Integer> priorityLanes,
        Map<Integer, Integer> weights,
        int markFromBytes,
        int markAllBytes,
        long bitsPerSecond) {
    public static final long UNPACED = 0;
}
