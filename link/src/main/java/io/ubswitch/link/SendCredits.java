package io.ubswitch.link;

/**
 * The sender's side of exclusive-mode credits (§4.6.1.2). The peer states a running total of the
 * cells that each lane may have sent, so a lost or repeated statement leaks nothing.
 */
final class SendCredits {
    /** Running totals wrap at 24 bits. */
    static final int LIMIT_MASK = 0xFF_FFFF;

    /** The most cells that a receiver grants, over all lanes (§4.6.1). */
    static final int MAX_CELLS = 65_535;

    private final int[] limit = new int[LinkSettings.MAX_LANES];
    private final int[] available = new int[LinkSettings.MAX_LANES];
    private int starvedLanes;

    /** Whether the lane can pay; if not, it counts as starved until its limit rises. */
    boolean covers(int lane, int cells) {
        if (available[lane] >= cells) {
            return true;
        }
        starvedLanes |= 1 << lane;
        return false;
    }

    void spend(int lane, int cells) {
        if (available[lane] < cells) {
            throw new IllegalStateException("a frame was sent without credit on lane " + lane);
        }
        available[lane] -= cells;
    }

    /** Returns false if the peer grants more than any receiver may (error C.30). */
    boolean onLimit(int lane, int newLimit) {
        int granted = (newLimit - limit[lane]) & LIMIT_MASK;
        if (granted == 0) {
            return true;
        }
        limit[lane] = newLimit;
        available[lane] += granted;
        starvedLanes &= ~(1 << lane);
        return available[lane] <= MAX_CELLS;
    }

    boolean isStarved() {
        return starvedLanes != 0;
    }

    int availableCells(int lane) {
        return available[lane];
    }
}
