package io.ubswitch.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** Plays one side of version 1 of the link protocol in literal bytes. */
class LinkFormatTest {
    private static final String PEER_ID = "1122334455667788";
    private static final String NO_LIMITS = "00000000".repeat(15);

    private final LinkPair.Side side =
            new LinkPair(1, LinkPair.ETHERNET.withLanes(1, 160 * 256), LinkPair.ETHERNET).a;

    @Test
    void helloProbeStatusDataAndClose() {
        side.link.flush(0);
        String hello = lastSent();
        String ownId = hello.substring(8, 24);
        String offer = hello.substring(40);
        assertThat(hello)
                .hasSize(2 * 232)
                .startsWith(
                        "010100e8"
                                + ownId
                                + "0000000000000000"
                                + "000005c0"
                                + "00068000"
                                + "00200000"
                                + "1200c8");

        receive("010100e8" + PEER_ID + ownId + offer);
        side.link.flush(1);
        String out = xor(ownId.substring(0, 8), PEER_ID.substring(8));
        String in = xor(PEER_ID.substring(0, 8), ownId.substring(8));
        assertThat(side.sent(LinkHeader.PROBE))
                .extracting(probe -> probe.length)
                .containsExactly(20, 548, 1232, 1352, 1402, 1452, 1472);
        assertThat(lastSent()).isEqualTo("010505c0" + out + "00000001" + "00".repeat(1460));

        receive("010505c0" + in + "00000001" + "00000000" + "000005c0" + "00".repeat(1452));
        side.link.flush(1);
        assertThat(HexFormat.of().formatHex(side.sent(LinkHeader.PROBE).getLast()))
                .isEqualTo("01050014" + out + "00000002" + "00000000" + "000005c0");
        assertThat(lastSent())
                .isEqualTo(
                        "01030058"
                                + out
                                + "00000001"
                                + "00000000"
                                + "00000000"
                                + "00000001"
                                + "00000100"
                                + NO_LIMITS);

        receive(
                "01030058"
                        + in
                        + "00000001"
                        + "00000000"
                        + "00000001"
                        + "00000000"
                        + "00000040"
                        + NO_LIMITS);
        assertThat(side.link.availableCells(0)).isEqualTo(64);

        // The second half of a frame overtakes the first.
        receive("0102001b" + in + "00000003" + "00000000" + "00000001" + "00000040" + "02aabb");
        side.link.flush(2);
        assertThat(lastSent())
                .isEqualTo(
                        "01030059"
                                + out
                                + "00000002"
                                + "00000000"
                                + "00000003"
                                + "00000000"
                                + "00000100"
                                + NO_LIMITS
                                + "02");
        receive("0102001c" + in + "00000002" + "00000000" + "00000000" + "00000040" + "00070002");
        assertThat(side.received).containsExactly(HexFormat.of().parseHex("0007000202aabb"));

        side.link.release(0, side.heldCredit[0]);
        side.link.send(MemorySegment.ofArray(side.received.getFirst()), 0, 7);
        side.link.close();
        assertThat(HexFormat.of().formatHex(side.sent(LinkHeader.DATA).getFirst()))
                .isEqualTo(
                        "0102001f"
                                + out
                                + "00000003"
                                + "00000002"
                                + "00000000"
                                + "00000101"
                                + "0007000202aabb");
        assertThat(lastSent()).isEqualTo("01040010" + out + "00000004" + "00000002");
    }

    private void receive(String hex) {
        side.receive(HexFormat.of().parseHex(hex));
    }

    private String lastSent() {
        return HexFormat.of().formatHex(side.datagrams.getLast());
    }

    private static String xor(String one, String other) {
        return HexFormat.of()
                .toHexDigits(HexFormat.fromHexDigits(one) ^ HexFormat.fromHexDigits(other));
    }
}
