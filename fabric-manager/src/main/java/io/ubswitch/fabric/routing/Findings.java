package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Topology.Link;
import io.ubswitch.link.LinkSettings;
import java.util.List;
import java.util.Optional;

/**
 * What a {@link FabricCheck} found, with the first example of each kind of fault.
 *
 * @param pairs the ordered pairs of hosts, or of all nodes if there are not two hosts
 * @param unreachablePairs those with a path that strands or circles
 * @param creditLoop links of which each may wait for the next; empty if there is no such circle
 * @param laneSteps how often the lane of a frame between such a pair rises, at most
 */
public record Findings(
        long pairs,
        long unreachablePairs,
        Optional<DeadEnd> deadEnd,
        Optional<Loop> loop,
        List<Link> creditLoop,
        int laneSteps) {

    /** Why a frame gets no further. */
    public enum Cause {
        NO_ROUTE,
        NO_LINK,
        WRONG_HOST
    }

    /** A frame that follows the path from the source stops at its end. */
    public record DeadEnd(int source, int destination, List<Link> path, Cause cause) {
        public int lastNode() {
            return path.isEmpty() ? source : path.getLast().peer();
        }
    }

    /** Frames for the destination can go round these links for ever. */
    public record Loop(int destination, List<Link> links) {}

    public boolean hasEnoughLanes() {
        return laneSteps < LinkSettings.MAX_LANES;
    }

    public boolean isSound() {
        return unreachablePairs == 0 && loop.isEmpty() && creditLoop.isEmpty() && hasEnoughLanes();
    }
}
