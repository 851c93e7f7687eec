package io.ubswitch.config;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How a port queues, schedules and marks the frames that wait to leave it.
 *
 * @param rateBitsPerSecond paces egress; absent for as fast as it goes
 * @param limitBytes what each VL may hold of frames that came without credits
 * @param priority the VLs served strictly first, in this order
 * @param weights the deficit-round-robin weights of the other VLs; 1 for one that is not listed
 * @param markFromBytes the VL backlog at which FECN and CAQM marking starts
 * @param markAllBytes the VL backlog at which every frame is marked; at least {@code markFromBytes}
 * @param marksRootOnly whether a VL that only waits for the next switch's credit goes unmarked
 */
public record QueueConfig(
        Optional<Long> rateBitsPerSecond,
        int limitBytes,
        List<Integer> priority,
        Map<Integer, Integer> weights,
        int markFromBytes,
        int markAllBytes,
        boolean marksRootOnly) {
    public static final QueueConfig DEFAULT = withLimit(2 << 20);

    public QueueConfig {
        priority = List.copyOf(priority);
        weights = Collections.unmodifiableMap(new TreeMap<>(weights));
    }

    /** The defaults that go with a queue limit. */
    public static QueueConfig withLimit(int limitBytes) {
        return new QueueConfig(
                Optional.empty(),
                limitBytes,
                List.of(),
                Map.of(),
                limitBytes / 64,
                limitBytes / 8,
                false);
    }
}
