package io.ubswitch.wire.transport;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** The header of reliable transport (section 6.2.1). {@link RtphWords} reads every field. */
public final class Rtph {
    public static final int LENGTH = 16;

    public static final int RSPST_ACK = 0;
    public static final int RSPST_RNR = 1;
    public static final int RSPST_PAGE_FAULT = 2;
    public static final int RSPST_ERROR = 3;
    public static final int RSPST_TAACK = 5;

    // With RSPST_ERROR. The first makes the packet a TPNAK.
    public static final int RSPINFO_PSN_ERROR = 0;
    public static final int RSPINFO_UNSUPPORTED_REQUEST = 1;
    public static final int RSPINFO_REMOTE_ABORT = 2;

    // With RSPST_TAACK.
    public static final int RSPINFO_RETRYABLE = 0;
    public static final int RSPINFO_UNRECOVERABLE = 1;
    public static final int RSPINFO_SUCCESS = 2;

    private static final Map<Integer, String> RSPST_NAMES =
            Map.of(
                    RSPST_ACK,
                    "success",
                    RSPST_RNR,
                    "receiver not ready",
                    RSPST_PAGE_FAULT,
                    "page fault",
                    RSPST_ERROR,
                    "TPNAK or transaction error",
                    RSPST_TAACK,
                    "carries a TAACK");

    static final BitField TP_OPCODE = BitField.coded("tp_opcode", 0, 8, TpOpcode.NAMES);
    static final BitField LAST = BitField.of("last", 0, 1);
    static final BitField OPCODE = BitField.of("opcode", 1, 7);
    static final BitField TP_VER = BitField.of("tp_ver", 8, 2);
    static final BitField PADDING = BitField.of("padding", 10, 2);
    static final BitField NLP = BitField.coded("nlp", 12, 4, Nlp.NAMES);
    static final BitField SRC_TPN = BitField.hex("src_tpn", 16, 24);
    static final BitField DST_TPN = BitField.hex("dst_tpn", 40, 24);
    static final BitField A = BitField.of("a", 64, 1);
    static final BitField F = BitField.of("f", 65, 1);
    static final BitField PSN = BitField.of("psn", 72, 24);
    static final BitField RSPST = BitField.coded("rspst", 96, 3, RSPST_NAMES);
    static final BitField RSPINFO = BitField.of("rspinfo", 99, 5);
    static final BitField TPMSN = BitField.of("tpmsn", 104, 24);

    public static final Layout LAYOUT =
            Layout.of(
                    "rtph", LENGTH, TP_OPCODE, TP_VER, PADDING, NLP, SRC_TPN, DST_TPN, A, F, PSN,
                    RSPST, RSPINFO, TPMSN);

    private Rtph() {}

    /** The whole byte: {@link #opcode} and {@link #last}. */
    public static int tpOpcode(MemorySegment buffer, long offset) {
        return TP_OPCODE.get(buffer, offset);
    }

    public static void setTpOpcode(MemorySegment buffer, long offset, int value) {
        TP_OPCODE.set(buffer, offset, value);
    }

    public static boolean last(MemorySegment buffer, long offset) {
        return LAST.isSet(buffer, offset);
    }

    public static void setLast(MemorySegment buffer, long offset, boolean value) {
        LAST.set(buffer, offset, value);
    }

    /** One of {@link TpOpcode}. */
    public static int opcode(MemorySegment buffer, long offset) {
        return OPCODE.get(buffer, offset);
    }

    public static void setOpcode(MemorySegment buffer, long offset, int value) {
        OPCODE.set(buffer, offset, value);
    }

    public static void setTpVer(MemorySegment buffer, long offset, int value) {
        TP_VER.set(buffer, offset, value);
    }

    /** The zero bytes between the payload and the ICRC. */
    public static int padding(MemorySegment buffer, long offset) {
        return PADDING.get(buffer, offset);
    }

    public static void setPadding(MemorySegment buffer, long offset, int value) {
        PADDING.set(buffer, offset, value);
    }

    public static int nlp(MemorySegment buffer, long offset) {
        return NLP.get(buffer, offset);
    }

    public static void setNlp(MemorySegment buffer, long offset, int value) {
        NLP.set(buffer, offset, value);
    }

    public static int srcTpn(MemorySegment buffer, long offset) {
        return SRC_TPN.get(buffer, offset);
    }

    public static void setSrcTpn(MemorySegment buffer, long offset, int value) {
        SRC_TPN.set(buffer, offset, value);
    }

    public static int dstTpn(MemorySegment buffer, long offset) {
        return DST_TPN.get(buffer, offset);
    }

    public static void setDstTpn(MemorySegment buffer, long offset, int value) {
        DST_TPN.set(buffer, offset, value);
    }

    public static void setA(MemorySegment buffer, long offset, boolean value) {
        A.set(buffer, offset, value);
    }

    public static void setF(MemorySegment buffer, long offset, boolean value) {
        F.set(buffer, offset, value);
    }

    public static int psn(MemorySegment buffer, long offset) {
        return PSN.get(buffer, offset);
    }

    public static void setPsn(MemorySegment buffer, long offset, int value) {
        PSN.set(buffer, offset, value);
    }

    public static int rspst(MemorySegment buffer, long offset) {
        return RSPST.get(buffer, offset);
    }

    public static void setRspst(MemorySegment buffer, long offset, int value) {
        RSPST.set(buffer, offset, value);
    }

    public static int rspinfo(MemorySegment buffer, long offset) {
        return RSPINFO.get(buffer, offset);
    }

    public static void setRspinfo(MemorySegment buffer, long offset, int value) {
        RSPINFO.set(buffer, offset, value);
    }

    public static void setTpmsn(MemorySegment buffer, long offset, int value) {
        TPMSN.set(buffer, offset, value);
    }

    /**
     * The Padding for so many bytes from the start of any transport header to the payload's end.
     */
    public static int paddingFor(int transportBytes) {
        return -transportBytes & 3;
    }

    /** Writes the whole header of a data packet. */
    public static void writeData(
            MemorySegment buffer,
            long offset,
            boolean last,
            int padding,
            int nlp,
            int srcTpn,
            int dstTpn,
            boolean a,
            int psn,
            int tpmsn) {
        buffer.set(
                BigEndian.LONG,
                offset,
                LAST.inLong(last ? 1 : 0)
                        | OPCODE.inLong(TpOpcode.RTP_DATA)
                        | PADDING.inLong(padding)
                        | NLP.inLong(nlp)
                        | SRC_TPN.inLong(srcTpn)
                        | DST_TPN.inLong(dstTpn));
        buffer.set(
                BigEndian.LONG,
                offset + Long.BYTES,
                A.inLong(a ? 1 : 0) | PSN.inLong(psn) | TPMSN.inLong(tpmsn));
    }

    /** Writes the whole header of an acknowledgement or a CNP. */
    public static void writeResponse(
            MemorySegment buffer,
            long offset,
            int opcode,
            int srcTpn,
            int dstTpn,
            int psn,
            int rspst,
            int rspinfo,
            int tpmsn) {
        buffer.set(
                BigEndian.LONG,
                offset,
                OPCODE.inLong(opcode) | SRC_TPN.inLong(srcTpn) | DST_TPN.inLong(dstTpn));
        buffer.set(
                BigEndian.LONG,
                offset + Long.BYTES,
                PSN.inLong(psn)
                        | RSPST.inLong(rspst)
                        | RSPINFO.inLong(rspinfo)
                        | TPMSN.inLong(tpmsn));
    }
}
