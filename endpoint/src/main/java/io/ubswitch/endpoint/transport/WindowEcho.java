package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.wire.network.Cci;
import io.ubswitch.wire.transport.CetphCaqm;
import io.ubswitch.wire.transport.CetphLdcp;
import java.lang.foreign.MemorySegment;

/** What the receiver of an LDCP or a CAQM channel counts for its next CETPH (section 6.2.2). */
final class WindowEcho {
    private static final int MOST_MARKS = 0xFF;
    private static final int LARGEST_HINT_SUM = 0xFFFF;

    private final boolean isCaqm;
    private int ackSeq;
    private int ceSeq;
    private int marks;
    private int hintSum;
    private boolean isLastHop;

    WindowEcho(Signal signal) {
        isCaqm = signal == Signal.CAQM;
    }

    void onAccepted(int transportBytes, int cci) {
        int units = Math.ceilDiv(transportBytes, 2);
        ackSeq += units;
        if (Notifier.isMarked(cci)) {
            ceSeq += units;
        } else if (Cci.mode(cci) == Cci.MODE_CAQM && Cci.c(cci)) {
            marks = Math.min(marks + 1, MOST_MARKS);
            isLastHop = Cci.loc(cci);
        } else if (Cci.mode(cci) == Cci.MODE_CAQM && Cci.i(cci)) {
            hintSum = Math.min(hintSum + Cci.hint(cci), LARGEST_HINT_SUM);
        }
    }

    void write(MemorySegment buffer, long at) {
        if (isCaqm) {
            CetphCaqm.write(buffer, at, ackSeq, isLastHop, hintSum > 0, marks, hintSum);
            marks = 0;
            hintSum = 0;
            isLastHop = false;
        } else {
            CetphLdcp.setAckSeq(buffer, at, ackSeq);
            CetphLdcp.setCeSeq(buffer, at, ceSeq);
        }
    }
}
