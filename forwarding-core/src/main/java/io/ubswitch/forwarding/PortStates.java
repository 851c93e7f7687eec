package io.ubswitch.forwarding;

import io.ubswitch.forwarding.route.PortView;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** The ports' health. Every shard reads it for every frame, so nothing busy is stored beside it. */
final class PortStates implements PortView {
    private final SwitchPort[] ports;
    private final AtomicIntegerArray health;

    PortStates(SwitchPort[] ports) {
        this.ports = ports;
        health = new AtomicIntegerArray(ports.length);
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
