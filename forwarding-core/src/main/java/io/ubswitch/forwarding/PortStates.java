package io.ubswitch.forwarding;

import io.ubswitch.forwarding.route.PortView;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** The ports' health. Every shard reads it for every frame, so nothing busy is stored beside it. */
final class PortStates implements PortView {
    private SwitchPort[] ports = {};
    private AtomicIntegerArray health = new AtomicIntegerArray(0);

    /** Every port is down until it says otherwise. */
    void refit(SwitchPort[] nextPorts) {
        ports = nextPorts;
        health = new AtomicIntegerArray(nextPorts.length);
    }

    @Override
    public int health(int port) {
        return health.getAcquire(port);
    }

    @Override
    public long queuedBytes(int port) {
        return ports[port].counters().get(PortCounter.QUEUED_BYTES);
    }

    void set(int port, int value) {
        health.set(port, value);
    }
}
