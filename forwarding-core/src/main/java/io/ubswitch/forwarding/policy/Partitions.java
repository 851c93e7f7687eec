package io.ubswitch.forwarding.policy;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * The network partitions that may use a port, and the NPI that it writes over a frame's own
 * (§5.3.3). Only IP-format frames carry an NPI: a 24-bit id under a bit that means low privilege.
 */
public final class Partitions {
    public static final int LOW_PRIVILEGE = 1 << 24;

    /** Stands for "no replacement"; partition 0 is invalid. */
    public static final int KEEP = 0;

    public static final Partitions OPEN = new Partitions(null, KEEP, KEEP);

    private final int @Nullable [] sortedNpis;
    private final int ingressNpi;
    private final int egressNpi;

    private Partitions(int @Nullable [] sortedNpis, int ingressNpi, int egressNpi) {
        this.sortedNpis = sortedNpis;
        this.ingressNpi = ingressNpi;
        this.egressNpi = egressNpi;
    }

    /** A filter for a device that holds these NPIs. */
    public static Partitions holding(Collection<Integer> npis) {
        return new Partitions(
                npis.stream().mapToInt(Integer::intValue).sorted().toArray(), KEEP, KEEP);
    }

    public Partitions replacing(int onIngress, int onEgress) {
        return new Partitions(sortedNpis, onIngress, onEgress);
    }

    /** Replaces, then filters: a device may not claim more privilege than it holds. */
    public boolean admit(MemorySegment frame, long offset) {
        replace(frame, offset, ingressNpi);
        return passes(frame, offset, LOW_PRIVILEGE);
    }

    /** Two holders of a partition may talk unless both have low privilege. */
    public boolean mayLeave(MemorySegment frame, long offset) {
        return passes(frame, offset, 0);
    }

    public void onLeaving(MemorySegment frame, long offset) {
        replace(frame, offset, egressNpi);
    }

    private boolean passes(MemorySegment frame, long offset, int privilegeIfHeldLow) {
        if (sortedNpis == null || !hasNpi(frame, offset)) {
            return true;
        }
        int npi = NthIp.npi(frame, offset + Lph.LENGTH);
        return Arrays.binarySearch(sortedNpis, npi & ~LOW_PRIVILEGE) >= 0
                || ((npi & LOW_PRIVILEGE) == privilegeIfHeldLow
                        && Arrays.binarySearch(sortedNpis, npi | LOW_PRIVILEGE) >= 0);
    }

    private static void replace(MemorySegment frame, long offset, int npi) {
        if (npi != KEEP && hasNpi(frame, offset)) {
            NthIp.setNpi(frame, offset + Lph.LENGTH, npi);
        }
    }

    private static boolean hasNpi(MemorySegment frame, long offset) {
        int cfg = Lph.cfg(frame, offset);
        return cfg == Cfg.IPV4 || cfg == Cfg.IPV6;
    }
}
