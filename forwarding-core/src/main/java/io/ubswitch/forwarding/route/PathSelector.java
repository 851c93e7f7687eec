package io.ubswitch.forwarding.route;

import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Chooses among a destination's live ports as the frame's RT asks (§5.3.2.1). One per thread. */
public final class PathSelector {
    /** The result when no port of the route can be used. */
    public static final int NO_PORT = -1;

    /** The result for a frame that needs one detour more than it may take. */
    public static final int TOO_MANY_DETOURS = -2;

    /** What fits in CRD_VL, which a udp link leaves free and where the count travels. */
    private static final int MAX_DETOURS = 15;

    private final PortView ports;
    private final List<String> portNames;
    private final long[] portKeys;
    private final PacketSprayer sprayer;
    private final int[] candidates;

    /**
     * The salt of the flow hash comes from the names, so a flow keeps its port across restarts, and
     * switches in successive tiers do not all split flows alike.
     *
     * @param isAdaptive whether per-packet frames take the shortest queue, not each port in turn
     */
    public PathSelector(
            String switchName, List<String> portNames, PortView ports, boolean isAdaptive) {
        this.ports = ports;
        this.portNames = portNames;
        portKeys =
                portNames.stream()
                        .mapToLong(port -> FlowHash.ofName(switchName + "/" + port))
                        .toArray();
        sprayer = new PacketSprayer(portNames.size(), ports, isAdaptive);
        candidates = new int[portNames.size()];
    }

    /** Says that the frames chosen for so far have reached their queues. */
    public void beginBatch() {
        sprayer.beginBatch();
    }

    /**
     * Returns the port, {@link #NO_PORT} or {@link #TOO_MANY_DETOURS}.
     *
     * @param destination any number that tells this destination from most others
     */
    public int select(
            Paths paths, int destination, int ingress, MemorySegment frame, long at, int length) {
        if (paths.count() == 1) {
            return ports.health(paths.port(0)) == PortView.DOWN ? NO_PORT : paths.port(0);
        }
        int rt = Lph.rt(frame, at);
        int count = findBestCandidates(paths, rt, ingress);
        if (count == 0) {
            return NO_PORT;
        }
        int chosen =
                (rt & Lph.RT_PER_PACKET) != 0
                        ? sprayer.choose(paths, candidates, count, destination << 2 | rt, length)
                        : highestScore(paths, count, FlowHash.of(frame, at, length));
        return paths.isDetour(chosen) && !takeDetour(frame, at)
                ? TOO_MANY_DETOURS
                : paths.port(chosen);
    }

    /** How each path stands for a frame with this RT. It allocates, so it is only for traces. */
    public List<Candidate> explain(Paths paths, int rt, int ingress) {
        int[] eligible = Arrays.copyOf(candidates, findBestCandidates(paths, rt, ingress));
        List<Candidate> all = new ArrayList<>();
        for (int path = 0; path < paths.count(); path++) {
            int port = paths.port(path);
            String state =
                    switch (ports.health(port)) {
                        case PortView.UP -> "up";
                        case PortView.QUIET -> "quiet";
                        case PortView.DRAINED -> "drained";
                        default -> "down";
                    };
            boolean isEligible = Arrays.binarySearch(eligible, path) >= 0;
            all.add(
                    new Candidate(
                            portNames.get(port),
                            paths.cost(path),
                            paths.weight(path),
                            state,
                            isEligible));
        }
        return all;
    }

    /** Those of the best health that any usable path has. */
    private int findBestCandidates(Paths paths, int rt, int ingress) {
        boolean shortestOnly = (rt & Lph.RT_SHORTEST) != 0;
        int count = 0;
        for (int health = PortView.UP; count == 0 && health > PortView.DOWN; health--) {
            count = findCandidates(paths, shortestOnly, ingress, health);
        }
        return count;
    }

    /** The cheapest live ports count as shortest. A detour never leads straight back. */
    private int findCandidates(Paths paths, boolean shortestOnly, int ingress, int health) {
        int count = 0;
        for (int path = 0; path < paths.count(); path++) {
            if (shortestOnly && count > 0 && paths.cost(path) > paths.cost(candidates[0])) {
                break;
            }
            int port = paths.port(path);
            if (ports.health(port) == health && !(port == ingress && paths.isDetour(path))) {
                candidates[count++] = path;
            }
        }
        return count;
    }

    /**
     * CNA headers have no hop limit to stop a frame circling. So after a detour it keeps to
     * shortest paths, and the further detours that dead links force on it are counted.
     */
    private static boolean takeDetour(MemorySegment frame, long at) {
        int detours = Lph.crdVl(frame, at);
        if (detours == MAX_DETOURS) {
            return false;
        }
        Lph.setCrdVl(frame, at, detours + 1);
        Lph.setRt(frame, at, Lph.rt(frame, at) | Lph.RT_SHORTEST);
        return true;
    }

    /** Rendezvous hashing: taking a port away moves only the flows that were on it. */
    private int highestScore(Paths paths, int count, long flow) {
        int best = candidates[0];
        double bestScore = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < count; i++) {
            int path = candidates[i];
            double draw = (FlowHash.mix(flow ^ portKeys[paths.port(path)]) >>> 11) * 0x1p-53;
            // The highest of w draws is distributed as one draw to the power 1 / w.
            double score = paths.isWeighted() ? Math.log(draw) / paths.weight(path) : draw;
            if (score > bestScore) {
                bestScore = score;
                best = path;
            }
        }
        return best;
    }
}
