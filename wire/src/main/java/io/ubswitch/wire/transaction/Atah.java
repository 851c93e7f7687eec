package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** The base header of a response (section 7.2.2). The compact form is the first four bytes. */
public final class Atah {
    public static final int LENGTH = 8;
    public static final int COMPACT_LENGTH = 4;

    public static final int STATUS_DONE = 0;
    public static final int STATUS_DENIED = 1;

    public static final int RSPST_SUCCESS = 0;
    public static final int RSPST_RNR = 1;
    public static final int RSPST_PAGE_FAULT = 2;
    public static final int RSPST_ERROR = 3;
    public static final int RSPST_ACCEPTED = 5;

    // With RSPST_ERROR.
    public static final int RSPINFO_UNSUPPORTED_REQUEST = 1;
    public static final int RSPINFO_REMOTE_ABORT = 2;

    private static final Map<Integer, String> RSPST_NAMES =
            Map.of(
                    RSPST_SUCCESS,
                    "success",
                    RSPST_RNR,
                    "receiver not ready",
                    RSPST_PAGE_FAULT,
                    "page fault",
                    RSPST_ERROR,
                    "completer error",
                    RSPST_ACCEPTED,
                    "accepted");

    private static final BitField TA_OPCODE = BitField.coded("ta_opcode", 0, 8, TaOpcode.NAMES);
    private static final BitField TA_VER = BitField.of("ta_ver", 8, 2);
    private static final BitField STATUS =
            BitField.coded("status", 10, 2, Map.of(STATUS_DONE, "done", STATUS_DENIED, "denied"));
    private static final BitField SV = BitField.of("sv", 12, 1);
    private static final BitField POISON = BitField.of("poison", 13, 1);
    private static final BitField INI_TASSN = BitField.of("ini_tassn", 16, 16);
    private static final BitField RSPST = BitField.coded("rspst", 32, 3, RSPST_NAMES);
    private static final BitField RSPINFO = BitField.of("rspinfo", 35, 5);
    private static final BitField INI_RC_TYPE = BitField.of("ini_rc_type", 42, 2);
    private static final BitField INI_RC_ID = BitField.hex("ini_rc_id", 44, 20);

    public static final Layout LAYOUT =
            Layout.of(
                    "atah",
                    LENGTH,
                    TA_OPCODE,
                    TA_VER,
                    SV,
                    POISON,
                    INI_TASSN,
                    RSPST,
                    RSPINFO,
                    INI_RC_TYPE,
                    INI_RC_ID);
    public static final Layout COMPACT_LAYOUT =
            Layout.of("atah_compact", COMPACT_LENGTH, TA_OPCODE, TA_VER, STATUS, POISON, INI_TASSN);

    private Atah() {}

    public static int taOpcode(MemorySegment buffer, long offset) {
        return TA_OPCODE.get(buffer, offset);
    }

    public static void setTaOpcode(MemorySegment buffer, long offset, int value) {
        TA_OPCODE.set(buffer, offset, value);
    }

    public static int taVer(MemorySegment buffer, long offset) {
        return TA_VER.get(buffer, offset);
    }

    public static void setTaVer(MemorySegment buffer, long offset, int value) {
        TA_VER.set(buffer, offset, value);
    }

    /** In the compact form only. */
    public static int status(MemorySegment buffer, long offset) {
        return STATUS.get(buffer, offset);
    }

    public static void setStatus(MemorySegment buffer, long offset, int value) {
        STATUS.set(buffer, offset, value);
    }

    /** In the full form only: whether INI_TASSN holds a granted SCID. */
    public static boolean sv(MemorySegment buffer, long offset) {
        return SV.isSet(buffer, offset);
    }

    public static void setSv(MemorySegment buffer, long offset, boolean value) {
        SV.set(buffer, offset, value);
    }

    public static boolean poison(MemorySegment buffer, long offset) {
        return POISON.isSet(buffer, offset);
    }

    public static void setPoison(MemorySegment buffer, long offset, boolean value) {
        POISON.set(buffer, offset, value);
    }

    public static int iniTassn(MemorySegment buffer, long offset) {
        return INI_TASSN.get(buffer, offset);
    }

    public static void setIniTassn(MemorySegment buffer, long offset, int value) {
        INI_TASSN.set(buffer, offset, value);
    }

    public static int rspst(MemorySegment buffer, long offset) {
        return RSPST.get(buffer, offset);
    }

    public static void setRspst(MemorySegment buffer, long offset, int value) {
        RSPST.set(buffer, offset, value);
    }

    /** By RSPST: the further TASSNs covered, a retry timer, or the error. */
    public static int rspinfo(MemorySegment buffer, long offset) {
        return RSPINFO.get(buffer, offset);
    }

    public static void setRspinfo(MemorySegment buffer, long offset, int value) {
        RSPINFO.set(buffer, offset, value);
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

    /** Writes the whole full header with SV and Poison clear. */
    public static void write(
            MemorySegment buffer,
            long offset,
            int taOpcode,
            int iniTassn,
            int rspst,
            int rspinfo,
            int iniRcType,
            int iniRcId) {
        buffer.set(
                BigEndian.LONG,
                offset,
                TA_OPCODE.inLong(taOpcode)
                        | INI_TASSN.inLong(iniTassn)
                        | RSPST.inLong(rspst)
                        | RSPINFO.inLong(rspinfo)
                        | INI_RC_TYPE.inLong(iniRcType)
                        | INI_RC_ID.inLong(iniRcId));
    }

    /** Writes the whole compact header with Poison clear. */
    public static void writeCompact(
            MemorySegment buffer, long offset, int taOpcode, int status, int iniTassn) {
        buffer.set(
                BigEndian.INT,
                offset,
                TA_OPCODE.inInt(taOpcode) | STATUS.inInt(status) | INI_TASSN.inInt(iniTassn));
    }
}
