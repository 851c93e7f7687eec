package io.ubswitch.forwarding.route;

import java.util.Arrays;

/** Spreads per-packet frames over their candidate paths: in turn, or by the depth of the queues. */
final class PacketSprayer {
    /** Destinations keep their own turns, so two that alternate do not each stick to a port. */
    private static final int TURN_COUNTERS = 256;

    private final PortView ports;
    private final boolean isAdaptive;
    private final int[] turns = new int[TURN_COUNTERS];

    /** A whole batch is routed before any of it is queued; this keeps it from taking one port. */
    private final long[] chosenBytes;

    private boolean hasChosen;

    PacketSprayer(int portCount, PortView ports, boolean isAdaptive) {
        this.ports = ports;
        this.isAdaptive = isAdaptive;
        chosenBytes = new long[portCount];
    }

    void beginBatch() {
        if (hasChosen) {
            Arrays.fill(chosenBytes, 0);
            hasChosen = false;
        }
    }

    /** Returns one of the first {@code count} candidates, which are in order of cost. */
    int choose(Paths paths, int[] candidates, int count, int destination, int length) {
        int counter = (int) FlowHash.mix(destination) & (TURN_COUNTERS - 1);
        int turn = turns[counter]++ + counter;
        if (isAdaptive) {
            return leastQueued(paths, candidates, count, turn, length);
        }
        return paths.isWeighted()
                ? inWeightedTurn(paths, candidates, count, turn)
                : candidates[Integer.remainderUnsigned(turn, count)];
    }

    private static int inWeightedTurn(Paths paths, int[] candidates, int count, int turn) {
        int totalWeight = 0;
        for (int i = 0; i < count; i++) {
            totalWeight += paths.weight(candidates[i]);
        }
        int place = Integer.remainderUnsigned(turn, totalWeight);
        int index = 0;
        for (; place >= paths.weight(candidates[index]); index++) {
            place -= paths.weight(candidates[index]);
        }
        return candidates[index];
    }

    /** Ties go to the cheapest paths in turn, and a costlier one must beat a real queue. */
    private int leastQueued(Paths paths, int[] candidates, int count, int turn, int length) {
        int cheapest = 1;
        while (cheapest < count && paths.cost(candidates[cheapest]) == paths.cost(candidates[0])) {
            cheapest++;
        }
        int first = Integer.remainderUnsigned(turn, cheapest);
        int best = candidates[first];
        double bestLoad = load(paths, best);
        for (int i = 1; i < count; i++) {
            int path = candidates[i < cheapest ? (first + i) % cheapest : i];
            if (i == cheapest) {
                bestLoad = (double) ports.queuedBytes(paths.port(best)) / paths.weight(best);
            }
            double load = load(paths, path);
            if (load < bestLoad) {
                bestLoad = load;
                best = path;
            }
        }
        chosenBytes[paths.port(best)] += length;
        hasChosen = true;
        return best;
    }

    private double load(Paths paths, int path) {
        int port = paths.port(path);
        return (double) (ports.queuedBytes(port) + chosenBytes[port]) / paths.weight(path);
    }
}
