package io.ubswitch.testkit;

import java.util.PriorityQueue;

/** Counts the operations of one kind, and knows which of them a fault is meant for. */
final class Tripwire {
    private final PriorityQueue<Long> targets = new PriorityQueue<>();
    private long passed;

    void arm(int nth) {
        targets.add(passed + nth);
    }

    /** For a fault that ends the operation. */
    boolean stopsNext() {
        boolean isHit = false;
        while (delaysNext()) {
            isHit = true;
        }
        return isHit;
    }

    /** For a fault after which the operation comes again, and is counted only then. */
    boolean delaysNext() {
        Long target = targets.peek();
        if (target != null && target == passed + 1) {
            targets.remove();
            return true;
        }
        passed++;
        return false;
    }
}
