package io.ubswitch.forwarding;

import io.ubswitch.link.Link;
import io.ubswitch.link.LinkSettings;

/**
 * The credit that queued frames still hold of links that a port number had earlier. Credit is
 * returned by port number, and one amount is as good as another, so this is paid off first and the
 * present link never gets back more than it gave.
 */
final class OrphanedCredit {
    private final int[] byLane = new int[LinkSettings.MAX_LANES];
    private int total;

    void adopt(Link closed) {
        for (int lane = 0; lane < byLane.length; lane++) {
            byLane[lane] += closed.heldCredit(lane);
            total += closed.heldCredit(lane);
        }
    }

    /** Returns what is left for the present link. */
    int payOff(int lane, int credit) {
        if (total == 0) {
            return credit;
        }
        int paid = Math.min(credit, byLane[lane]);
        byLane[lane] -= paid;
        total -= paid;
        return credit - paid;
    }
}
