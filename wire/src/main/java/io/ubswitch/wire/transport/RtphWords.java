package io.ubswitch.wire.transport;

import io.ubswitch.wire.layout.BigEndian;
import java.lang.foreign.MemorySegment;

/**
 * An {@link Rtph} that was read once, for a receiver that looks at most of its fields. Each read of
 * memory has its checks, and there are a dozen to a packet.
 */
public final class RtphWords {
    private long first;
    private long second;

    public void read(MemorySegment buffer, long offset) {
        first = buffer.get(BigEndian.LONG, offset);
        second = buffer.get(BigEndian.LONG, offset + Long.BYTES);
    }

    public int tpOpcode() {
        return Rtph.TP_OPCODE.fromLong(first);
    }

    public boolean last() {
        return Rtph.LAST.fromLong(first) != 0;
    }

    public int opcode() {
        return Rtph.OPCODE.fromLong(first);
    }

    public int tpVer() {
        return Rtph.TP_VER.fromLong(first);
    }

    public int padding() {
        return Rtph.PADDING.fromLong(first);
    }

    public int nlp() {
        return Rtph.NLP.fromLong(first);
    }

    public int srcTpn() {
        return Rtph.SRC_TPN.fromLong(first);
    }

    public int dstTpn() {
        return Rtph.DST_TPN.fromLong(first);
    }

    /** Whether this packet needs a response of its own. */
    public boolean a() {
        return Rtph.A.fromLong(second) != 0;
    }

    /** Whether this is a fake packet, which only keeps the channel alive. */
    public boolean f() {
        return Rtph.F.fromLong(second) != 0;
    }

    public int psn() {
        return Rtph.PSN.fromLong(second);
    }

    public int rspst() {
        return Rtph.RSPST.fromLong(second);
    }

    public int rspinfo() {
        return Rtph.RSPINFO.fromLong(second);
    }

    public int tpmsn() {
        return Rtph.TPMSN.fromLong(second);
    }
}
