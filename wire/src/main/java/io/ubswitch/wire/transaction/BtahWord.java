package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import java.lang.foreign.MemorySegment;

/**
 * A {@link Btah} that was read once, for a target that looks at most of its fields. Those that the
 * compact form lacks are zero.
 */
public final class BtahWord {
    private long bits;

    public void read(MemorySegment buffer, long offset, boolean isCompact) {
        bits =
                isCompact
                        ? (long) buffer.get(BigEndian.INT, offset) << Integer.SIZE
                        : buffer.get(BigEndian.LONG, offset);
    }

    public int taOpcode() {
        return Btah.TA_OPCODE.fromLong(bits);
    }

    public int taVer() {
        return Btah.TA_VER.fromLong(bits);
    }

    public int eeBits() {
        return Btah.EE_BITS.fromLong(bits);
    }

    /** Whether a TVETAH is present. */
    public boolean tvEn() {
        return Btah.TV_EN.fromLong(bits) != 0;
    }

    public boolean poison() {
        return Btah.POISON.fromLong(bits) != 0;
    }

    /** Whether a UDETAH is present. */
    public boolean udFlag() {
        return Btah.UD_FLAG.fromLong(bits) != 0;
    }

    public int iniTassn() {
        return Btah.INI_TASSN.fromLong(bits);
    }

    public boolean noTaack() {
        return Btah.NO_TAACK.fromLong(bits) != 0;
    }

    /** An execution order, with or without {@link Btah#ODR_COMPLETION_ORDER}. */
    public int odr() {
        return Btah.ODR.fromLong(bits);
    }

    /** Whether an MTETAH is present. */
    public boolean mtEn() {
        return Btah.MT_EN.fromLong(bits) != 0;
    }

    /** Whether the target's completion raises an event. */
    public boolean fce() {
        return Btah.FCE.fromLong(bits) != 0;
    }

    public boolean retry() {
        return Btah.RETRY.fromLong(bits) != 0;
    }

    /** Whether the initiator asks for a sequence context. */
    public boolean alloc() {
        return Btah.ALLOC.fromLong(bits) != 0;
    }

    /** Whether the access is exclusive. */
    public boolean eBit() {
        return Btah.E_BIT.fromLong(bits) != 0;
    }

    public int iniRcType() {
        return Btah.INI_RC_TYPE.fromLong(bits);
    }

    public int iniRcId() {
        return Btah.INI_RC_ID.fromLong(bits);
    }
}
