package io.ubswitch.wire.transport;

import java.util.Map;

/** The low seven bits of TPOpcode (section 6.2.1). */
public final class TpOpcode {
    public static final int UTP_DATA = 0;
    public static final int RTP_DATA = 1;

    /** A TPACK or, by its RSPST, a TPNAK. */
    public static final int TPACK = 2;

    public static final int TPACK_CC = 3;
    public static final int TPSACK = 5;
    public static final int TPSACK_CC = 6;
    public static final int CNP = 8;

    /** The top bit of the byte, set on the last RTP data packet of an operation. */
    public static final int LAST = 0x80;

    static final Map<Integer, String> NAMES =
            Map.of(
                    UTP_DATA,
                    "UTP data",
                    RTP_DATA,
                    "RTP data",
                    RTP_DATA | LAST,
                    "RTP data, last",
                    TPACK,
                    "TPACK or TPNAK",
                    TPACK_CC,
                    "TPACK-CC or TPNAK-CC",
                    TPSACK,
                    "TPSACK",
                    TPSACK_CC,
                    "TPSACK-CC",
                    CNP,
                    "CNP");

    private TpOpcode() {}
}
