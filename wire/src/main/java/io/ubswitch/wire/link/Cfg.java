package io.ubswitch.wire.link;

import java.util.Map;

/** The packet types of the CFG field (section B.1). */
public final class Cfg {
    public static final int CONTROL = 0;
    public static final int IPV4 = 3;
    public static final int IPV6 = 4;
    public static final int NEIGHBOUR = 5;
    public static final int CNA16 = 6;
    public static final int CNA24 = 7;
    public static final int CNA16_COHERENT = 9;

    static final Map<Integer, String> NAMES =
            Map.of(
                    CONTROL,
                    "control block",
                    IPV4,
                    "IPv4",
                    IPV6,
                    "IPv6",
                    NEIGHBOUR,
                    "neighbour management",
                    CNA16,
                    "16-bit CNA",
                    CNA24,
                    "24-bit CNA",
                    CNA16_COHERENT,
                    "16-bit CNA, coherent");

    private Cfg() {}
}
