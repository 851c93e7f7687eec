package io.ubswitch.deploy.fuzz;

import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** Sound frames to start from, and the repair that lets a changed one past the first checks. */
public final class Frames {
    /** Shared, since it holds a large buffer; targets run on one thread. */
    private static final Icrc ICRC = new Icrc();

    private Frames() {}

    /** One frame of each network format, and two control blocks. */
    public static List<byte[]> samples() {
        return Stream.of(
                        "02" + "00".repeat(15) + "3d3b4dd6",
                        "06002400 0007 04000000000000000000017f" + "00".repeat(18) + "3964d5e2",
                        "00030051 000000000001 4500001c00004000400126df0a0000010a000002"
                                + " 0800f7ff00000000",
                        """
                        00030071 800201000007 4500003000004000401126bb0a0000010a000002 c00012b8001c0000
                        02000000010000020000000900000000 3beef28a
                        """,
                        """
                        0004008d 400600000001 60000000002c1140 fd000000000000000000000000000001
                        fd000000000000000000000000000002 c00012b8002c0000 00000000000000000000000000000000
                        0010000168100005 5a200020 00000000 b27b32e7
                        """,
                        "00050053 0102" + "11".repeat(16) + "22".repeat(16) + "cafe",
                        """
                        00070065 00010100020280025a32 81100001020304058000000900000007 03181234101abcde
                        00000000000010000123450000000003 deadbeef 616263 00 d5551543
                        """,
                        """
                        0007004d 00010100020280025a32 06000000010000020000002000000000 0000081001020080
                        000000230d00000000000000 0714cd00
                        """,
                        "00090027 0001000200000000 06100007 000000000000104a00012345")
                .map(Inputs::hex)
                .toList();
    }

    /** A copy of a data frame with its PLENGTH and ICRC made right, which no fuzzer could guess. */
    public static byte[] mended(byte[] bytes) {
        byte[] copy = bytes.clone();
        var frame = MemorySegment.ofArray(copy);
        if (copy.length > Lph.LENGTH
                && copy.length <= Lph.MAX_FRAME_LENGTH
                && Lph.cfg(frame, 0) != Cfg.CONTROL) {
            Lph.setPlength(frame, 0, Plength.encode(copy.length - Lph.LENGTH));
            var parser = new FrameParser();
            parser.parse(frame, 0, copy.length);
            if (parser.hasIcrc()) {
                ICRC.seal(frame, 0, copy.length);
            }
        }
        return copy;
    }
}
