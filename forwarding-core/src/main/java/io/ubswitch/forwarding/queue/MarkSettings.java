package io.ubswitch.forwarding.queue;

/**
 * When a port marks congestion.
 *
 * @param fromBytes the lane backlog above which marking starts
 * @param allBytes the lane backlog from which every frame is marked
 * @param isRootOnly whether a lane that only waits for the next switch's credit goes unmarked
 */
public record MarkSettings(int fromBytes, int allBytes, boolean isRootOnly) {}
