package io.ubswitch.link;

/**
 * The sender's side of credits. The peer states a running total of the cells that each lane may
 * have sent, so a lost or repeated statement leaks nothing. In exclusive mode (§4.6.1.2) a lane
 * keeps all that it is granted. In shared mode (§4.6.1.3) it keeps a reserve, and the rest goes to
 * a pool that every lane draws on first.
 */
final class SendCredits {
    /** Running totals wrap at 24 bits. */
    static final int LIMIT_MASK = 0xFF_FFFF;

    /** The most cells that a receiver grants, over all lanes (§4.6.1). */
    static final int MAX_CELLS = 65_535;

    private final boolean isShared;
    private final int leastReserve;
    private final int[] limit = new int[LinkSettings.MAX_LANES];
    private final int[] own = new int[LinkSettings.MAX_LANES];
    private final int[] reserve = new int[LinkSettings.MAX_LANES];
    private int pool;
    private int starvedLanes;

    /** The least reserve, in cells, should cover the largest frame. */
    SendCredits(boolean isShared, int leastReserve) {
        this.isShared = isShared;
        this.leastReserve = leastReserve;
    }

    /** Whether the lane can pay; if not, it counts as starved until it is granted more. */
    boolean covers(int lane, int cells) {
        if (availableCells(lane) >= cells) {
            return true;
        }
        starvedLanes |= 1 << lane;
        return false;
    }

    void spend(int lane, int cells) {
        if (availableCells(lane) < cells) {
            throw new IllegalStateException("a frame was sent without credit on lane " + lane);
        }
        int fromPool = Math.min(pool, cells);
        pool -= fromPool;
        own[lane] -= cells - fromPool;
    }

    /** Returns false if the peer grants more than any receiver may (error C.30). */
    boolean onLimit(int lane, int newLimit) {
        int granted = (newLimit - limit[lane]) & LIMIT_MASK;
        if (granted == 0) {
            return true;
        }
        if (reserve[lane] == 0) {
            // A receiver returns a quarter of a lane's grant without delay.
            reserve[lane] = isShared ? Math.max(leastReserve, granted / 4) : LIMIT_MASK;
        }
        limit[lane] = newLimit;
        // A lane's returns refill its own reserve alone, so a stalled lane can starve no other.
        int kept = Math.min(granted, reserve[lane] - own[lane]);
        own[lane] += kept;
        pool += granted - kept;
        starvedLanes &= kept == granted ? ~(1 << lane) : 0;
        return availableCells(lane) <= MAX_CELLS;
    }

    boolean isStarved() {
        return starvedLanes != 0;
    }

    int availableCells(int lane) {
        return pool + own[lane];
    }
}
