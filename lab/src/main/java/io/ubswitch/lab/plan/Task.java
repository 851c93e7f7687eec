package io.ubswitch.lab.plan;

import java.util.List;

/**
 * One transfer.
 *
 * @param id the user's number for it
 * @param source the host that issues it
 * @param priority its service level; smaller is more urgent
 * @param channels how many transport channels share it
 */
public record Task(
        long id,
        int source,
        int destination,
        long bytes,
        Operation operation,
        int priority,
        int channels,
        Start start) {

    /**
     * A task is ready once every task of the phases that it comes after is complete.
     *
     * @param delayNs the wait from then on
     */
    public record Start(int phase, List<Integer> after, long delayNs) {
        public static final Start AT_ONCE = new Start(0, List.of(), 0);
    }

    public Task withBytes(long size) {
        return new Task(id, source, destination, size, operation, priority, channels, start);
    }
}
