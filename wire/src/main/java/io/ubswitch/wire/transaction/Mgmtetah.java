package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** The header of a management message (section 10.4.3.3). */
public final class Mgmtetah {
    public static final int LENGTH = 4;
    public static final int MAX_PDU_LENGTH = 1024;

    public static final int CODE_ERROR = 0;
    public static final int CODE_LINK = 1;
    public static final int CODE_CONFIGURATION = 2;
    public static final int CODE_VENDOR = 3;
    public static final int CODE_EXCHANGE = 4;
    public static final int CODE_SECURITY = 5;
    public static final int CODE_POOL = 6;

    private static final Map<Integer, String> CODE_NAMES =
            Map.of(
                    CODE_ERROR,
                    "error",
                    CODE_LINK,
                    "link",
                    CODE_CONFIGURATION,
                    "configuration",
                    CODE_VENDOR,
                    "vendor",
                    CODE_EXCHANGE,
                    "exchange",
                    CODE_SECURITY,
                    "security",
                    CODE_POOL,
                    "pool");

    private static final BitField SUB_CODE = BitField.of("sub_code", 0, 4);
    private static final BitField CODE = BitField.coded("code", 4, 3, CODE_NAMES);
    private static final BitField RSP = BitField.of("rsp", 7, 1);
    private static final BitField STATUS = BitField.of("status", 8, 8);
    private static final BitField PDU_LENGTH = BitField.of("pdu_length", 20, 12);

    public static final Layout LAYOUT =
            Layout.of("mgmtetah", LENGTH, SUB_CODE, CODE, RSP, STATUS, PDU_LENGTH);

    private Mgmtetah() {}

    public static int subCode(MemorySegment buffer, long offset) {
        return SUB_CODE.get(buffer, offset);
    }

    public static void setSubCode(MemorySegment buffer, long offset, int value) {
        SUB_CODE.set(buffer, offset, value);
    }

    public static int code(MemorySegment buffer, long offset) {
        return CODE.get(buffer, offset);
    }

    public static void setCode(MemorySegment buffer, long offset, int value) {
        CODE.set(buffer, offset, value);
    }

    /** Whether this is a response. */
    public static boolean rsp(MemorySegment buffer, long offset) {
        return RSP.isSet(buffer, offset);
    }

    public static void setRsp(MemorySegment buffer, long offset, boolean value) {
        RSP.set(buffer, offset, value);
    }

    /** In responses; 0 is success. */
    public static int status(MemorySegment buffer, long offset) {
        return STATUS.get(buffer, offset);
    }

    public static void setStatus(MemorySegment buffer, long offset, int value) {
        STATUS.set(buffer, offset, value);
    }

    /** In bytes. */
    public static int pduLength(MemorySegment buffer, long offset) {
        return PDU_LENGTH.get(buffer, offset);
    }

    public static void setPduLength(MemorySegment buffer, long offset, int value) {
        PDU_LENGTH.set(buffer, offset, value);
    }

    public static void write(
            MemorySegment buffer,
            long offset,
            int code,
            int subCode,
            boolean rsp,
            int status,
            int pduLength) {
        buffer.set(
                BigEndian.INT,
                offset,
                SUB_CODE.inInt(subCode)
                        | CODE.inInt(code)
                        | RSP.inInt(rsp ? 1 : 0)
                        | STATUS.inInt(status)
                        | PDU_LENGTH.inInt(pduLength));
    }
}
