package io.ubswitch.forwarding.route;

import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntPredicate;

/** Chooses among a destination's live ports as the frame's RT asks (§5.3.2.1). One per thread. */
public final class PathSelector {
    public static final int NO_PORT = -1;

    /**
     * Destinations keep their own turns, so that two which alternate do not each stick to a port.
     */
    private static final int TURN_COUNTERS = 256;

    private final IntPredicate isPortUp;
    private final long[] portKeys;
    private final int[] candidates;
    private final int[] turns = new int[TURN_COUNTERS];

    /**
     * Keys come from names, so a flow keeps its port across restarts, and switches in successive
     * tiers do not all split flows alike.
     */
    public PathSelector(String switchName, List<String> portNames, IntPredicate isPortUp) {
        this.isPortUp = isPortUp;
        portKeys =
                portNames.stream()
                        .mapToLong(port -> FlowHash.ofName(switchName + "/" + port))
                        .toArray();
        candidates = new int[portNames.size()];
    }

    /**
     * Returns the port, or {@link #NO_PORT} if all are down. A frame sent on a detour has its RT
     * changed to shortest paths only: CNA headers have no hop limit to stop it circling.
     *
     * @param destination any number that tells this destination from most others
     */
    public int select(Paths paths, int destination, MemorySegment frame, long offset, int length) {
        if (paths.count() == 1) {
            return isPortUp.test(paths.port(0)) ? paths.port(0) : NO_PORT;
        }
        int rt = Lph.rt(frame, offset);
        int count = findCandidates(paths, (rt & Lph.RT_SHORTEST) != 0);
        if (count == 0) {
            return NO_PORT;
        }
        int chosen =
                (rt & Lph.RT_PER_PACKET) != 0
                        ? nextInTurn(destination, rt, count)
                        : highestScore(paths, count, FlowHash.of(frame, offset, length));
        if (paths.cost(chosen) > paths.cost(candidates[0])) {
            Lph.setRt(frame, offset, rt | Lph.RT_SHORTEST);
        }
        return paths.port(chosen);
    }

    private int findCandidates(Paths paths, boolean shortestOnly) {
        int count = 0;
        for (int path = 0; path < paths.count(); path++) {
            if (shortestOnly && count > 0 && paths.cost(path) > paths.cost(candidates[0])) {
                break;
            }
            if (isPortUp.test(paths.port(path))) {
                candidates[count++] = path;
            }
        }
        return count;
    }

    private int nextInTurn(int destination, int rt, int count) {
        int counter = (int) FlowHash.mix((long) destination << 2 | rt) & (TURN_COUNTERS - 1);
        return candidates[Integer.remainderUnsigned(turns[counter]++ + counter, count)];
    }

    /** Rendezvous hashing: taking a port away moves only the flows that were on it. */
    private int highestScore(Paths paths, int count, long flow) {
        int best = candidates[0];
        long bestScore = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            long score = FlowHash.mix(flow ^ portKeys[paths.port(candidates[i])]);
            if (score > bestScore) {
                bestScore = score;
                best = candidates[i];
            }
        }
        return best;
    }
}
