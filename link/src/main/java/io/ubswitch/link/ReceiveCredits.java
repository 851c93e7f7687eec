package io.ubswitch.link;

import io.ubswitch.wire.link.Plength;
import java.util.Arrays;

/**
 * The receiver's side of credits. What frames still hold is remembered from one session to the
 * next, so a peer that restarts is granted only the storage that is really free. It is counted in
 * flits because the next session may have another cell size. The storage is one pool, so a sender
 * may spend one lane's credit on another.
 */
final class ReceiveCredits {
    static final int OVERFLOW = -1;

    private final int laneFlits;
    private final int[] heldFlits = new int[LinkSettings.MAX_LANES];
    private final int[] receivedCells = new int[LinkSettings.MAX_LANES];
    private final int[] statedLimit = new int[LinkSettings.MAX_LANES];

    /** What a lane held beyond its grant when the session began; releasing that grants nothing. */
    private final int[] excessFlits = new int[LinkSettings.MAX_LANES];

    private int freeFlits;
    private int laneCount;
    private int cellShift;
    private int capacityFlits;
    private int owedLanes;
    private int lastStatedLane;

    ReceiveCredits(int laneBytes) {
        laneFlits = laneBytes / Plength.FLIT_BYTES;
    }

    void beginSession(LinkTerms terms) {
        laneCount = terms.laneCount();
        cellShift = terms.cellShift();
        capacityFlits =
                Math.min(laneFlits >> cellShift, SendCredits.MAX_CELLS / laneCount) << cellShift;
        Arrays.fill(receivedCells, 0);
        Arrays.fill(statedLimit, 0);
        freeFlits = 0;
        for (int lane = 0; lane < heldFlits.length; lane++) {
            excessFlits[lane] = Math.max(0, heldFlits[lane] - capacityFlits(lane));
            freeFlits += Math.max(0, capacityFlits(lane) - heldFlits[lane]);
        }
    }

    /** Returns the credit to release later, or {@link #OVERFLOW} if the sender had none (C.29). */
    int onFrame(int lane, int cells) {
        int flits = cells << cellShift;
        if (lane >= laneCount || flits > freeFlits) {
            return OVERFLOW;
        }
        heldFlits[lane] += flits;
        freeFlits -= flits;
        receivedCells[lane] += cells;
        return flits;
    }

    void release(int lane, int flits) {
        if (flits > heldFlits[lane]) {
            throw new IllegalStateException("credit was released twice on lane " + lane);
        }
        int repaid = Math.min(flits, excessFlits[lane]);
        excessFlits[lane] -= repaid;
        heldFlits[lane] -= flits;
        freeFlits += flits - repaid;
        owedLanes |= 1 << lane;
    }

    int held(int lane) {
        return heldFlits[lane];
    }

    boolean isOwed() {
        return owedLanes != 0;
    }

    /** Whether some lane is owed a quarter of its grant, which should not wait (§4.6.3). */
    boolean isOwedMuch() {
        for (int lanes = owedLanes; lanes != 0; lanes &= lanes - 1) {
            int lane = Integer.numberOfTrailingZeros(lanes);
            if ((limit(lane) - statedLimit[lane]) << cellShift >= capacityFlits / 4) {
                return true;
            }
        }
        return false;
    }

    /** The lane whose limit the next data datagram should carry: those owed take turns. */
    int nextLaneToState() {
        if (owedLanes != 0) {
            int laterLanes = owedLanes & (-2 << lastStatedLane);
            lastStatedLane =
                    Integer.numberOfTrailingZeros(laterLanes != 0 ? laterLanes : owedLanes);
        }
        return lastStatedLane;
    }

    /** The lane's running total, for a datagram about to be sent. */
    int state(int lane) {
        owedLanes &= ~(1 << lane);
        statedLimit[lane] = limit(lane);
        return statedLimit[lane] & SendCredits.LIMIT_MASK;
    }

    private int limit(int lane) {
        int unusedFlits = capacityFlits(lane) + excessFlits[lane] - heldFlits[lane];
        return receivedCells[lane] + (unusedFlits >> cellShift);
    }

    private int capacityFlits(int lane) {
        return lane < laneCount ? capacityFlits : 0;
    }
}
