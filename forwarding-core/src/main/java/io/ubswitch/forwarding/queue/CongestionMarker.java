package io.ubswitch.forwarding.queue;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Cci;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/**
 * Writes congestion into a frame's CCI as it joins a queue (§5.3.5). Between the two thresholds the
 * chance of a light mark rises linearly; above them every frame gets a severe one.
 */
public final class CongestionMarker {
    private final int fromBytes;
    private final int allBytes;
    private final boolean isRootOnly;
    private final SplittableRandom random;

    public CongestionMarker(MarkSettings settings, long seed) {
        fromBytes = settings.fromBytes();
        allBytes = settings.allBytes();
        isRootOnly = settings.isRootOnly();
        random = new SplittableRandom(seed);
    }

    /**
     * Returns true if the frame now carries a mark that it did not before.
     *
     * @param isLastHop whether this switch is the one next to the receiver, which LoC reports
     * @param isVictim whether the backlog only waits for congestion further on (§5.3.5.2)
     */
    public boolean mark(
            MemorySegment frame,
            long offset,
            long backlogBytes,
            boolean isLastHop,
            boolean isVictim) {
        int cfg = Lph.cfg(frame, offset);
        if (backlogBytes <= fromBytes || (isRootOnly && isVictim) || cfg == Cfg.NEIGHBOUR) {
            return false;
        }
        boolean isSevere = backlogBytes >= allBytes;
        boolean isChosen = isSevere || random.nextLong(fromBytes, allBytes) < backlogBytes;
        long cciOffset = offset + Lph.LENGTH + cciOffset(cfg);
        int cci = Cci.read(frame, cciOffset);
        if (Cci.mode(cci) == Cci.MODE_CAQM && Cci.enable(cci)) {
            // A queue that is building can afford no increase, whether or not this frame is chosen.
            boolean isNewMark = isChosen && !Cci.c(cci);
            int refused = Cci.withI(cci, false);
            Cci.write(
                    frame,
                    cciOffset,
                    isNewMark ? Cci.withLoc(Cci.withC(refused, true), isLastHop) : refused);
            return isNewMark;
        }
        int grade = isSevere ? Cci.FECN_SEVERE : Cci.FECN_LIGHT;
        if (isChosen && isFecn(cci) && isWorse(grade, Cci.fecn(cci))) {
            Cci.write(frame, cciOffset, Cci.withLoc(Cci.withFecn(cci, grade), isLastHop));
            return true;
        }
        return false;
    }

    private static boolean isFecn(int cci) {
        return Cci.mode(cci) == Cci.MODE_FECN || Cci.mode(cci) == Cci.MODE_FECN_RTT;
    }

    private static boolean isWorse(int grade, int carried) {
        return carried == Cci.FECN_NONE || (carried == Cci.FECN_LIGHT && grade == Cci.FECN_SEVERE);
    }

    private static int cciOffset(int cfg) {
        return switch (cfg) {
            case Cfg.CNA24 -> Nth24.CCI_OFFSET;
            case Cfg.IPV4, Cfg.IPV6 -> NthIp.CCI_OFFSET;
            default -> Nth16.CCI_OFFSET;
        };
    }
}
