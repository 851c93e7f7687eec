package io.ubswitch.forwarding;

import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Which ports are up. Every shard reads this for every frame, so nothing busy is stored beside it.
 */
final class PortStates {
    private final AtomicIntegerArray up;

    PortStates(int portCount) {
        up = new AtomicIntegerArray(portCount);
    }

    boolean isUp(int port) {
        return up.getAcquire(port) != 0;
    }

    void set(int port, boolean isUp) {
        up.set(port, isUp ? 1 : 0);
    }
}
