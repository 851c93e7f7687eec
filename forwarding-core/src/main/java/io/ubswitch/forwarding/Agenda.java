package io.ubswitch.forwarding;

import io.ubswitch.link.Link;

/** Which of a shard's ports need attention now, and when the rest will. Idle ports cost nothing. */
final class Agenda {
    private final SwitchPort[] ports;
    private final int[] ownPorts;
    private final long[] deadlinesNs;
    private final boolean[] isActive;
    private final int[] active;
    private int activeCount;
    private long earliestDeadlineNs;
    private long nowNs;

    Agenda(SwitchPort[] ports, int[] ownPorts) {
        this.ports = ports;
        this.ownPorts = ownPorts;
        deadlinesNs = new long[ports.length];
        isActive = new boolean[ports.length];
        active = new int[ownPorts.length];
    }

    long nowNs() {
        return nowNs;
    }

    long earliestDeadlineNs() {
        return earliestDeadlineNs;
    }

    void advanceTo(long timeNs) {
        nowNs = timeNs;
    }

    void activate(int port) {
        if (!isActive[port]) {
            isActive[port] = true;
            active[activeCount++] = port;
        }
    }

    void activateDuePorts() {
        if (nowNs < earliestDeadlineNs) {
            return;
        }
        earliestDeadlineNs = Link.NO_DEADLINE;
        for (int port : ownPorts) {
            if (nowNs >= deadlinesNs[port]) {
                activate(port);
            } else {
                earliestDeadlineNs = Math.min(earliestDeadlineNs, deadlinesNs[port]);
            }
        }
    }

    /** Serving one port may free credit on another, which then gets its turn too. */
    void serviceActivePorts() {
        while (activeCount > 0) {
            int port = active[--activeCount];
            isActive[port] = false;
            deadlinesNs[port] = ports[port].service(nowNs);
            earliestDeadlineNs = Math.min(earliestDeadlineNs, deadlinesNs[port]);
        }
    }
}
