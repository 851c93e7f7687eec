package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/**
 * The base header of a request (section 7.2.1). The compact form is the first four bytes. {@link
 * BtahWord} reads every field.
 */
public final class Btah {
    public static final int LENGTH = 8;
    public static final int COMPACT_LENGTH = 4;

    public static final int EE_ORDINARY = 1;
    public static final int EE_TRUSTED = 3;

    public static final int ODR_NO = 0;
    public static final int ODR_RO = 1;
    public static final int ODR_SO = 2;
    public static final int ODR_COMPLETION_ORDER = 4;

    public static final int RC_TYPE_RCID = 1;
    public static final int RC_TYPE_SCID = 2;

    private static final Map<Integer, String> ODR_NAMES =
            Map.of(
                    ODR_NO,
                    "NO",
                    ODR_RO,
                    "RO",
                    ODR_SO,
                    "SO",
                    ODR_NO | ODR_COMPLETION_ORDER,
                    "NO, ordered completion",
                    ODR_RO | ODR_COMPLETION_ORDER,
                    "RO, ordered completion",
                    ODR_SO | ODR_COMPLETION_ORDER,
                    "SO, ordered completion");

    static final BitField TA_OPCODE = BitField.coded("ta_opcode", 0, 8, TaOpcode.NAMES);
    static final BitField TA_VER = BitField.of("ta_ver", 8, 2);
    static final BitField EE_BITS = BitField.of("ee_bits", 10, 2);
    static final BitField TV_EN = BitField.of("tv_en", 12, 1);
    static final BitField POISON = BitField.of("poison", 13, 1);
    static final BitField UD_FLAG = BitField.of("ud_flag", 15, 1);
    static final BitField INI_TASSN = BitField.of("ini_tassn", 16, 16);
    static final BitField NO_TAACK = BitField.of("no_taack", 32, 1);
    static final BitField ODR = BitField.coded("odr", 33, 3, ODR_NAMES);
    static final BitField MT_EN = BitField.of("mt_en", 36, 1);
    static final BitField FCE = BitField.of("fce", 37, 1);
    static final BitField RETRY = BitField.of("retry", 38, 1);
    static final BitField ALLOC = BitField.of("alloc", 39, 1);
    static final BitField E_BIT = BitField.of("e_bit", 41, 1);
    static final BitField INI_RC_TYPE = BitField.of("ini_rc_type", 42, 2);
    static final BitField INI_RC_ID = BitField.hex("ini_rc_id", 44, 20);

    public static final long FLAG_TV_EN = TV_EN.inLong(1);
    public static final long FLAG_POISON = POISON.inLong(1);
    public static final long FLAG_UD = UD_FLAG.inLong(1);
    public static final long FLAG_NO_TAACK = NO_TAACK.inLong(1);
    public static final long FLAG_MT_EN = MT_EN.inLong(1);
    public static final long FLAG_FCE = FCE.inLong(1);
    public static final long FLAG_RETRY = RETRY.inLong(1);
    public static final long FLAG_ALLOC = ALLOC.inLong(1);
    public static final long FLAG_EXCLUSIVE = E_BIT.inLong(1);

    public static final Layout LAYOUT =
            Layout.of(
                    "btah",
                    LENGTH,
                    TA_OPCODE,
                    TA_VER,
                    EE_BITS,
                    TV_EN,
                    POISON,
                    UD_FLAG,
                    INI_TASSN,
                    NO_TAACK,
                    ODR,
                    MT_EN,
                    FCE,
                    RETRY,
                    ALLOC,
                    E_BIT,
                    INI_RC_TYPE,
                    INI_RC_ID);
    public static final Layout COMPACT_LAYOUT =
            Layout.of(
                    "btah_compact",
                    COMPACT_LENGTH,
                    TA_OPCODE,
                    TA_VER,
                    EE_BITS,
                    TV_EN,
                    POISON,
                    UD_FLAG,
                    INI_TASSN);

    private Btah() {}

    public static int taOpcode(MemorySegment buffer, long offset) {
        return TA_OPCODE.get(buffer, offset);
    }

    public static void setTaOpcode(MemorySegment buffer, long offset, int value) {
        TA_OPCODE.set(buffer, offset, value);
    }

    public static void setTaVer(MemorySegment buffer, long offset, int value) {
        TA_VER.set(buffer, offset, value);
    }

    public static void setEeBits(MemorySegment buffer, long offset, int value) {
        EE_BITS.set(buffer, offset, value);
    }

    public static void setTvEn(MemorySegment buffer, long offset, boolean value) {
        TV_EN.set(buffer, offset, value);
    }

    public static boolean poison(MemorySegment buffer, long offset) {
        return POISON.isSet(buffer, offset);
    }

    public static void setPoison(MemorySegment buffer, long offset, boolean value) {
        POISON.set(buffer, offset, value);
    }

    public static void setUdFlag(MemorySegment buffer, long offset, boolean value) {
        UD_FLAG.set(buffer, offset, value);
    }

    public static int iniTassn(MemorySegment buffer, long offset) {
        return INI_TASSN.get(buffer, offset);
    }

    public static void setIniTassn(MemorySegment buffer, long offset, int value) {
        INI_TASSN.set(buffer, offset, value);
    }

    public static void setNoTaack(MemorySegment buffer, long offset, boolean value) {
        NO_TAACK.set(buffer, offset, value);
    }

    public static void setOdr(MemorySegment buffer, long offset, int value) {
        ODR.set(buffer, offset, value);
    }

    public static void setMtEn(MemorySegment buffer, long offset, boolean value) {
        MT_EN.set(buffer, offset, value);
    }

    public static void setFce(MemorySegment buffer, long offset, boolean value) {
        FCE.set(buffer, offset, value);
    }

    public static void setRetry(MemorySegment buffer, long offset, boolean value) {
        RETRY.set(buffer, offset, value);
    }

    public static void setAlloc(MemorySegment buffer, long offset, boolean value) {
        ALLOC.set(buffer, offset, value);
    }

    public static void setEBit(MemorySegment buffer, long offset, boolean value) {
        E_BIT.set(buffer, offset, value);
    }

    public static int iniRcType(MemorySegment buffer, long offset) {
        return INI_RC_TYPE.get(buffer, offset);
    }

    public static void setIniRcType(MemorySegment buffer, long offset, int value) {
        INI_RC_TYPE.set(buffer, offset, value);
    }

    public static int iniRcId(MemorySegment buffer, long offset) {
        return INI_RC_ID.get(buffer, offset);
    }

    public static void setIniRcId(MemorySegment buffer, long offset, int value) {
        INI_RC_ID.set(buffer, offset, value);
    }

    /**
     * Writes the whole full header of an ordinary request from a send queue.
     *
     * @param flags any of the {@code FLAG_} constants, joined by OR
     */
    public static void write(
            MemorySegment buffer,
            long offset,
            int taOpcode,
            long flags,
            int iniTassn,
            int odr,
            int rcId) {
        buffer.set(
                BigEndian.LONG,
                offset,
                TA_OPCODE.inLong(taOpcode)
                        | EE_BITS.inLong(EE_ORDINARY)
                        | flags
                        | INI_TASSN.inLong(iniTassn)
                        | ODR.inLong(odr)
                        | INI_RC_TYPE.inLong(RC_TYPE_RCID)
                        | INI_RC_ID.inLong(rcId));
    }

    /** Writes the whole compact header, which has room for the flags TV_EN, POISON and UD. */
    public static void writeCompact(
            MemorySegment buffer, long offset, int taOpcode, long flags, int iniTassn) {
        buffer.set(
                BigEndian.INT,
                offset,
                TA_OPCODE.inInt(taOpcode)
                        | EE_BITS.inInt(EE_ORDINARY)
                        | (int) (flags >>> Integer.SIZE)
                        | INI_TASSN.inInt(iniTassn));
    }
}
