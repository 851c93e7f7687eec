package io.ubswitch.forwarding;

import io.ubswitch.link.LinkSettings;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Credit that other shards have freed for one shard's ports. Any thread posts; the owner collects.
 */
final class CreditMailbox {
    /** Takes what was posted for one lane. */
    interface Collector {
        void release(int port, int lane, int credit);
    }

    private final int[] ownPorts;
    private final AtomicIntegerArray amounts;
    private final AtomicIntegerArray postedLanes;
    private volatile boolean hasPost;

    CreditMailbox(int portCount, int[] ownPorts) {
        this.ownPorts = ownPorts;
        amounts = new AtomicIntegerArray(portCount * LinkSettings.MAX_LANES);
        postedLanes = new AtomicIntegerArray(portCount);
    }

    void post(int port, int lane, int credit) {
        amounts.addAndGet(port * LinkSettings.MAX_LANES + lane, credit);
        postedLanes.accumulateAndGet(port, 1 << lane, (lanes, added) -> lanes | added);
        hasPost = true;
    }

    boolean hasPost() {
        return hasPost;
    }

    void collect(Collector collector) {
        if (!hasPost) {
            return;
        }
        hasPost = false;
        for (int port : ownPorts) {
            int lanes = postedLanes.get(port) == 0 ? 0 : postedLanes.getAndSet(port, 0);
            for (; lanes != 0; lanes &= lanes - 1) {
                int lane = Integer.numberOfTrailingZeros(lanes);
                collector.release(
                        port, lane, amounts.getAndSet(port * LinkSettings.MAX_LANES + lane, 0));
            }
        }
    }
}
