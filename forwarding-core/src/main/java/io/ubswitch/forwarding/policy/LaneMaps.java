package io.ubswitch.forwarding.policy;

import io.ubswitch.link.LinkSettings;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;

/**
 * Chooses a frame's lane: by its SL or DSCP as it comes in (§5.3.4), and by the lane it has as it
 * goes out (§5.3.6). A frame that no entry names keeps its lane.
 */
public final class LaneMaps {
    public static final LaneMaps NONE = new LaneMaps(Map.of(), Map.of(), Map.of());

    private static final int UNMAPPED = -1;
    private static final int SERVICE_LEVELS = 16;
    private static final int CODE_POINTS = 64;
    private static final int ECN_BITS = 2;

    private final boolean classifies;
    private final int[] laneBySl = new int[SERVICE_LEVELS];
    private final int[] laneByDscp = new int[CODE_POINTS];
    private final int[] egressLanes = new int[LinkSettings.MAX_LANES];

    public LaneMaps(
            Map<Integer, Integer> bySl,
            Map<Integer, Integer> byDscp,
            Map<Integer, Integer> byLane) {
        classifies = !bySl.isEmpty() || !byDscp.isEmpty();
        Arrays.setAll(laneBySl, sl -> bySl.getOrDefault(sl, UNMAPPED));
        Arrays.setAll(laneByDscp, dscp -> byDscp.getOrDefault(dscp, UNMAPPED));
        Arrays.setAll(egressLanes, lane -> byLane.getOrDefault(lane, lane));
    }

    /** The frame must have a whole network header of a routable kind. */
    public void classify(MemorySegment frame, long offset) {
        if (!classifies) {
            return;
        }
        long nth = offset + Lph.LENGTH;
        long ip = nth + NthIp.LENGTH;
        int lane =
                switch (Lph.cfg(frame, offset)) {
                    case Cfg.CNA24 -> laneBySl[Nth24.sl(frame, nth)];
                    case Cfg.IPV4 -> laneByDscp[Ipv4.tos(frame, ip) >> ECN_BITS];
                    case Cfg.IPV6 -> laneByDscp[Ipv6.trafficClass(frame, ip) >> ECN_BITS];
                    default -> laneBySl[Nth16.sl(frame, nth)];
                };
        if (lane != UNMAPPED) {
            Lph.setVl(frame, offset, lane);
        }
    }

    public int egressLane(int lane) {
        return egressLanes[lane];
    }
}
