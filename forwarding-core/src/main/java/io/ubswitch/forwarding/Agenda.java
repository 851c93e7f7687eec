package io.ubswitch.forwarding;

import io.ubswitch.link.Link;

/** Which of a shard's ports need attention now, and when the rest will. Idle ports cost nothing. */
final class Agenda {
    private SwitchPort[] ports = {};
    private int[] ownPorts = {};
    private long[] deadlinesNs = {};
    private boolean[] isActive = {};
    private int[] active = {};
    private int activeCount;
    private long earliestDeadlineNs;
    private long nowNs;

    /** Every port is then due. */
    void refit(SwitchPort[] allPorts, int[] own) {
        ports = allPorts;
        ownPorts = own;
        deadlinesNs = new long[ports.length];
        isActive = new boolean[ports.length];
        active = new int[ownPorts.length];
        activeCount = 0;
        earliestDeadlineNs = 0;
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

    /** Has a port served in the next cycle, which is then due at once. */
    void schedule(int port) {
        activate(port);
        earliestDeadlineNs = 0;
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
