package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.network.Network;
import io.ubswitch.link.LinkSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * The conduits that have something to do, by lane. Priority lanes send first, the others share the
 * rest by deficit round robin, and within a lane conduits take turns.
 */
final class LaneRota {
    private static final int QUANTUM_BYTES = 16 * 1024;

    private static final class Lane {
        final List<Conduit<?>> conduits = new ArrayList<>(0);
        int quantumBytes;
        int deficitBytes;
        int turn;
    }

    private final Network network;
    private final Lane[] lanes = new Lane[LinkSettings.MAX_LANES];
    private final int[] priorityLanes;
    private final int weightedLanes;
    private int busyLanes;
    private int turn;

    LaneRota(TransportSettings settings, Network network) {
        this.network = network;
        for (int index = 0; index < lanes.length; index++) {
            lanes[index] = new Lane();
            lanes[index].quantumBytes =
                    QUANTUM_BYTES * settings.laneWeights().getOrDefault(index, 1);
        }
        priorityLanes = settings.priorityLanes().stream().mapToInt(Integer::intValue).toArray();
        weightedLanes = ~Arrays.stream(priorityLanes).reduce(0, (set, lane) -> set | 1 << lane);
    }

    boolean isEmpty() {
        return busyLanes == 0;
    }

    void add(Conduit<?> conduit) {
        int lane = network.laneOf(conduit.profile().sl());
        lanes[lane].conduits.add(conduit);
        busyLanes |= 1 << lane;
    }

    /** The action may add conduits. */
    void forEach(Consumer<Conduit<?>> action) {
        for (int rest = busyLanes; rest != 0; rest &= rest - 1) {
            List<Conduit<?>> conduits = lanes[Integer.numberOfTrailingZeros(rest)].conduits;
            for (int i = 0; i < conduits.size(); i++) {
                action.accept(conduits.get(i));
            }
        }
    }

    /** Drops the conduits that are no longer active. */
    void prune() {
        for (int rest = busyLanes; rest != 0; rest &= rest - 1) {
            int index = Integer.numberOfTrailingZeros(rest);
            List<Conduit<?>> conduits = lanes[index].conduits;
            for (int i = conduits.size() - 1; i >= 0; i--) {
                if (conduits.get(i).isIdle()) {
                    conduits.get(i).isActive = false;
                    conduits.set(i, conduits.getLast());
                    conduits.removeLast();
                }
            }
            busyLanes &= conduits.isEmpty() ? ~(1 << index) : -1;
        }
    }

    /** Lets the conduits send about so many bytes, and returns what is left of that. */
    int transmit(int budgetBytes) {
        int leftBytes = budgetBytes;
        for (int lane : priorityLanes) {
            leftBytes -= serve(lanes[lane], leftBytes);
        }
        int candidates = busyLanes & weightedLanes;
        if (Integer.bitCount(candidates) == 1) {
            return leftBytes - serve(lanes[Integer.numberOfTrailingZeros(candidates)], leftBytes);
        }
        // A lane keeps its turn while the links are full, or they would always fill in one order.
        while (candidates != 0 && leftBytes > 0 && network.hasRoom()) {
            Lane lane = lanes[turn];
            if ((candidates >> turn & 1) != 0) {
                lane.deficitBytes += lane.deficitBytes > 0 ? 0 : lane.quantumBytes;
                int allowed = Math.min(leftBytes, lane.deficitBytes);
                int sent = serve(lane, allowed);
                leftBytes -= sent;
                lane.deficitBytes -= sent;
                if (sent < allowed && network.hasRoom()) {
                    candidates &= ~(1 << turn);
                    lane.deficitBytes = 0;
                }
                if (lane.deficitBytes > 0) {
                    continue;
                }
            }
            turn = (turn + 1) % lanes.length;
        }
        return leftBytes;
    }

    private static int serve(Lane lane, int budgetBytes) {
        int count = lane.conduits.size();
        int first = lane.turn;
        int sentBytes = 0;
        for (int step = 0; step < count && sentBytes < budgetBytes; step++) {
            int index = (first + step) % count;
            int bytes = lane.conduits.get(index).transmit(budgetBytes - sentBytes);
            sentBytes += bytes;
            lane.turn = bytes > 0 ? index + 1 : lane.turn;
        }
        return sentBytes;
    }
}
