package io.ubswitch.forwarding;

import io.ubswitch.link.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Switches and their hosts on one clock, which jumps to the next event. */
final class Fabric {
    final Random random;
    final List<Bench> switches = new ArrayList<>();
    long nowNs;
    boolean isWoken;

    Fabric(long seed) {
        random = new Random(seed);
    }

    /** Assembles every switch, and lets the links come up. */
    void start() {
        switches.forEach(Bench::assemble);
        run(5 * Bench.MS);
    }

    void run(long durationNs) {
        long endNs = nowNs + durationNs;
        while (nowNs < endNs) {
            isWoken = false;
            long nextNs = Link.NO_DEADLINE;
            for (Bench bench : switches) {
                nextNs = Math.min(nextNs, bench.step());
            }
            for (Bench bench : switches) {
                for (Host host : bench.hosts) {
                    nextNs = Math.min(nextNs, host.nextArrivalNs());
                }
            }
            nowNs = Math.clamp(isWoken ? 0 : nextNs, nowNs + 1, endNs);
        }
    }
}
