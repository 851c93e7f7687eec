package io.ubswitch.wire.transport;

import java.util.Map;

/** What follows the transport header of a data packet (section 6.2.1). */
public final class Nlp {
    public static final int TAH = 0;
    public static final int UPIH32_EIDH256 = 1;

    /** Only after a CTPH. */
    public static final int UPIH16_EIDH40 = 2;

    public static final int CIPH = 3;

    static final Map<Integer, String> NAMES =
            Map.of(
                    TAH,
                    "TAH",
                    UPIH32_EIDH256,
                    "UPIH32, EIDH256",
                    UPIH16_EIDH40,
                    "UPIH16, EIDH40",
                    CIPH,
                    "CIPH");

    private Nlp() {}
}
