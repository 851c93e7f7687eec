package io.ubswitch.forwarding.queue;

/** Picks the lane to serve: strict priority first, then deficit round robin among the rest. */
public final class LaneScheduler {
    private static final int QUANTUM_BYTES = 1500;

    private final LaneQueue[] lanes;
    private final int[] priorityLanes;
    private final int[] quantumBytes;
    private final int[] deficitBytes;
    private int current;

    public LaneScheduler(LaneQueue[] lanes, QueueSettings settings) {
        this.lanes = lanes;
        priorityLanes = settings.priorityLanes().stream().mapToInt(Integer::intValue).toArray();
        quantumBytes = new int[lanes.length];
        deficitBytes = new int[lanes.length];
        for (int lane = 0; lane < lanes.length; lane++) {
            quantumBytes[lane] = QUANTUM_BYTES * settings.weights().getOrDefault(lane, 1);
        }
    }

    /** The lane whose head frame is next, of a non-empty set of lanes that all have frames. */
    public int next(int candidateLanes) {
        for (int lane : priorityLanes) {
            if ((candidateLanes >> lane & 1) != 0) {
                return lane;
            }
        }
        while (true) {
            if ((candidateLanes >> current & 1) != 0) {
                if (deficitBytes[current] >= lanes[current].next().frames.headLength()) {
                    return current;
                }
                // A lane earns its quantum as it ends a turn, so one that is blocked saves up none.
                deficitBytes[current] += quantumBytes[current];
            }
            int laterLanes = candidateLanes & (-2 << current);
            current = Integer.numberOfTrailingZeros(laterLanes != 0 ? laterLanes : candidateLanes);
        }
    }

    /** Charges a lane for the frame just removed from it. */
    public void onServed(int lane, int frameLength) {
        deficitBytes[lane] =
                lanes[lane].isEmpty() ? 0 : Math.max(0, deficitBytes[lane] - frameLength);
    }
}
