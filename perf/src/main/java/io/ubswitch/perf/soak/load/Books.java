package io.ubswitch.perf.soak.load;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A worker's accounts at rest.
 *
 * @param received the {@link Label} of the last reliable message from each slot that has sent one
 * @param missingReceives buffers that were posted, have not completed, and are not in the queue
 * @param heldEntries requests, completions, calls, connections and members that the library still
 *     holds
 * @param creditCells those of each lane
 */
public record Books(
        List<Sent> sent,
        Map<Origin, Integer> received,
        long missingReceives,
        long heldEntries,
        List<Long> creditCells)
        implements Serializable {
    /** A slot of a sending host. */
    public record Origin(int host, int slot) implements Serializable {}

    /**
     * The labels of a slot's last reliable messages. They differ if the last one failed.
     *
     * @param life that of the receiver, when they were sent
     */
    public record Sent(Origin origin, int to, int life, int confirmed, int posted)
            implements Serializable {}
}
