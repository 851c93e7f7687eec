package io.ubswitch.wire;

import io.ubswitch.wire.link.Plength;
import java.util.List;

/** A well-formed frame of each kind. Lengths and checksums were worked out apart from this code. */
public final class Frames {
    public static final String NULL_BLOCK = "02" + "00".repeat(15) + "3d3b4dd6";
    public static final String CRD_ACK =
            "06002400 0007 04000000000000000000017f" + "00".repeat(18) + "3964d5e2";
    public static final String IPV4_ACK =
            """
            00030071 800201000007 4500003000004000401126bb0a0000010a000002 c00012b8001c0000
            02000000010000020000000900000000 3beef28a
            """;
    public static final String IPV4_PING =
            "00030051 000000000001 4500001c00004000400126df0a0000010a000002 0800f7ff00000000";
    public static final String IPV6_UTP_SEND =
            """
            0004008d 400600000001 60000000002c1140
            fd000000000000000000000000000001 fd000000000000000000000000000002 c00012b8002c0000
            00000000000000000000000000000000 0010000168100005 5a200020 00000000 b27b32e7
            """;
    public static final String NEIGHBOUR =
            "00050053 0102" + "11".repeat(16) + "22".repeat(16) + "cafe";
    public static final String CONFIGURATION =
            """
            00060053 0001000200000008 02 7fff 0000100002 1010000100100000 14000004 01020304
            493466c3
            """;
    public static final String ENUMERATION =
            "0006002f 0001000000000009 7fff 0000 00110200 03050000 01020000 aabbccdd d24e6779";
    public static final String CNA24_ACK =
            "0067802d 00010100020280025a32 02000000010000020000000900000000 61c96b7b";
    public static final String CNA24_WRITE =
            """
            00070065 00010100020280025a32 81100001020304058000000900000007 03181234101abcde
            00000000000010000123450000000003 deadbeef 616263 00 d5551543
            """;
    public static final String CNA24_SACK =
            """
            0007004d 00010100020280025a32 06000000010000020000002000000000
            0000081001020080 000000230d00000000000000 0714cd00
            """;
    public static final String COHERENT_WRITE_WITH_BE =
            "000900b3 0001000200000000 14100007 000000000000104000012345 0000000000000103"
                    + "ab".repeat(64);
    public static final String COHERENT_READ =
            "00090027 0001000200000000 06100007 000000000000104a00012345";

    public static final List<String> ALL =
            List.of(
                    NULL_BLOCK,
                    CRD_ACK,
                    IPV4_ACK,
                    IPV4_PING,
                    IPV6_UTP_SEND,
                    NEIGHBOUR,
                    CONFIGURATION,
                    ENUMERATION,
                    CNA24_ACK,
                    CNA24_WRITE,
                    CNA24_SACK,
                    COHERENT_WRITE_WITH_BE,
                    COHERENT_READ);

    private Frames() {}

    /** The link payload behind an LPH that gives its length. */
    public static String withLph(int cfg, String payload) {
        String plain = Hex.plain(payload);
        return "%04x%04x".formatted(cfg, Plength.encode(plain.length() / 2)) + plain;
    }
}
