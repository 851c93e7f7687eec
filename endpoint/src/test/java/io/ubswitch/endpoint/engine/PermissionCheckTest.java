package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.memory.Protection;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.memory.RegionTable;
import io.ubswitch.endpoint.memory.TokenContext;
import io.ubswitch.endpoint.memory.Tokens;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The steps of section 9.4, from a request's bytes to the target's event. */
class PermissionCheckTest {
    private static final int BYTES = 3 * 4096;
    private static final String DONE = "1100000000100005";
    private static final String ABORT = "1100000062100005";

    private final ScriptedPeer peer = ScriptedPeer.connected(0);
    private final RegionTable table = peer.node.engine.entity().regions();
    private final byte[] memory = new byte[BYTES];
    private final Tokens tokens = new Tokens(0xA);
    private int rights = Region.WRITE | Region.READ | Region.ATOMIC;
    private boolean isExclusive;
    private TokenContext context = table.allocate(false);
    private Consumer<Region> afterwards = _ -> {};
    private Region region;

    // The request.
    private int opcode = 0x03;
    private String token = "0000000A";
    private boolean hasEBit;
    private boolean isTrusted;
    private long offset = 4096;
    private int otherTokenId;

    static Stream<Arguments> steps() {
        return Stream.of(
                step(Syndrome.REQUEST_UNSUPPORTED, "a trusted space", t -> t.isTrusted = true),
                step(Syndrome.TOKEN_ID_UNKNOWN, "never given", t -> t.otherTokenId = 0x999),
                step(
                        Syndrome.TOKEN_ID_UNKNOWN,
                        "invalidated",
                        t -> t.afterwards = _ -> t.table.invalidate(t.context)),
                step(Syndrome.TOKEN_ID_EXCLUSIVE, "", t -> t.context = t.table.allocate(true)),
                step(
                        Syndrome.PAGE_READ_ONLY,
                        "",
                        t -> t.afterwards = r -> r.pages().setWritable(4096, 1, false)),
                step(
                        Syndrome.PAGE_READ_ONLY,
                        "by the last byte",
                        t -> {
                            t.offset = 4093;
                            t.afterwards = r -> r.pages().setWritable(4096, 1, false);
                        }),
                step(Syndrome.TOKEN_REVOKED, "", t -> t.tokens.revoke()),
                step(Syndrome.ADDRESS_OUT_OF_RANGE, "below", t -> t.offset = -1),
                step(Syndrome.ADDRESS_OUT_OF_RANGE, "by the last byte", t -> t.offset = BYTES - 3),
                step(
                        Syndrome.ADDRESS_OUT_OF_RANGE,
                        "wrapping",
                        t -> t.afterwards = r -> t.offset = -2 - r.address()),
                step(Syndrome.TOKEN_VALUE_MISSING, "", t -> t.token = ""),
                step(Syndrome.TOKEN_VALUE_MISMATCH, "", t -> t.token = "0000000B"),
                step(
                        Syndrome.TOKEN_VALUE_MISMATCH,
                        "rotated out",
                        t -> {
                            t.tokens.rotate(0xB);
                            t.tokens.rotate(0xC);
                        }),
                step(Syndrome.SEGMENT_EXCLUSIVE, "", t -> t.isExclusive = true),
                step(Syndrome.WRITE_NOT_PERMITTED, "", t -> t.rights &= ~Region.WRITE),
                step(
                        Syndrome.READ_NOT_PERMITTED,
                        "",
                        t -> {
                            t.rights &= ~Region.READ;
                            t.opcode = 0x06;
                        }),
                step(
                        Syndrome.ATOMIC_NOT_PERMITTED,
                        "",
                        t -> {
                            t.rights &= ~Region.ATOMIC;
                            t.opcode = 0x0B;
                        }));
    }

    static Stream<Arguments> passes() {
        return Stream.of(
                step(Syndrome.NONE, "plain", _ -> {}),
                step(Syndrome.NONE, "the last bytes", t -> t.offset = BYTES - 4),
                step(Syndrome.NONE, "the primary value", t -> t.tokens.rotate(0xB)),
                step(
                        Syndrome.NONE,
                        "the secondary value",
                        t -> {
                            t.tokens.rotate(0xB);
                            t.token = "0000000B";
                        }),
                step(Syndrome.NONE, "an E bit that nothing asks for", t -> t.hasEBit = true),
                step(
                        Syndrome.NONE,
                        "an E bit that both ask for",
                        t -> {
                            t.context = t.table.allocate(true);
                            t.isExclusive = true;
                            t.hasEBit = true;
                        }),
                step(
                        Syndrome.NONE,
                        "beside a read-only page",
                        t -> t.afterwards = r -> r.pages().setWritable(0, 4096, false)));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("steps")
    void eachStepRefusesWithItsOwnSyndromeAndLeavesMemoryAlone(
            Syndrome cause, String variant, Consumer<PermissionCheckTest> arrange) {
        arrange.accept(this);
        access();
        assertThat(peer.node.refusals()).containsExactly(cause);
        assertThat(peer.transactions())
                .singleElement()
                .asString()
                .matches("1.000000" + (isTrusted ? "61" : "62") + "1000050*");
        assertThat(memory).containsOnly(0);
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("passes")
    void whatPassesEveryStepIsStored(
            Syndrome none, String variant, Consumer<PermissionCheckTest> arrange) {
        arrange.accept(this);
        access();
        assertThat(peer.transactions()).containsExactly(DONE);
        assertThat(Arrays.copyOfRange(memory, (int) offset, (int) offset + 4))
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void anAbsentPageAsksForARetryButOnlyOfThoseWhoPassTheRest() {
        int[] faults = new int[1];
        afterwards = r -> r.pages().backOnDemand((first, end) -> faults[0] += end - first);
        token = "0000000B";
        access();
        assertThat(peer.transactions()).containsExactly(ABORT);
        assertThat(faults).containsExactly(0);

        token = "0000000A";
        peer.operation(request(4));
        peer.operation(request(4));
        assertThat(peer.transactions()).containsExactly("1100000046100005", "1100000046100005");
        assertThat(peer.node.engine.tally().of(Syndrome.PAGE_NOT_PRESENT)).isEqualTo(2);
        assertThat(faults).containsExactly(1);
        assertThat(memory).containsOnly(0);

        region.pages().onResolved(1, 2, true);
        peer.operation(request(4));
        assertThat(peer.transactions()).containsExactly(DONE);
    }

    @Test
    void aRevocationStopsAWriteBetweenItsPackets() {
        register();
        offset = 0;
        peer.packet(false, headers(8192) + "11".repeat(4096));
        tokens.revoke();
        offset = 4096;
        peer.packet(true, headers(8192) + "22".repeat(4096));
        assertThat(peer.transactions()).containsExactly(ABORT);
        assertThat(peer.node.refusals()).containsExactly(Syndrome.TOKEN_REVOKED);
        assertThat(memory).contains(0x11).doesNotContain(0x22);
    }

    @Test
    void aRevocationStopsAReadWhoseDataHasNotLeft() {
        Arrays.fill(memory, (byte) 0x55);
        opcode = 0x06;
        access();
        tokens.set(0xB);
        assertThat(peer.transactions())
                .containsExactly(hex("12040000 00100005 00000000 00000000 00000000"));
    }

    @Test
    void segmentsThatShareATokenIdKeepTheirOwnValuesAndBounds() {
        byte[] other = new byte[4096];
        table.register(
                MemorySegment.ofArray(other),
                new Protection(Region.WRITE, new Tokens(0xB), false),
                context);
        register();
        offset = -4096;
        peer.operation(request(4));
        assertThat(peer.node.refusals()).containsExactly(Syndrome.TOKEN_VALUE_MISMATCH);
        token = "0000000B";
        peer.operation(request(4));
        assertThat(other).startsWith(1, 2, 3, 4);
        offset = -2;
        peer.operation(request(4));
        assertThat(peer.node.refusals()).containsExactly(Syndrome.ADDRESS_OUT_OF_RANGE);
        assertThat(memory).containsOnly(0);
    }

    private static Arguments step(
            Syndrome cause, String variant, Consumer<PermissionCheckTest> arrange) {
        return Arguments.of(cause, variant, arrange);
    }

    private void register() {
        region =
                table.register(
                        MemorySegment.ofArray(memory),
                        new Protection(rights, tokens, isExclusive),
                        context);
        afterwards.accept(region);
    }

    private void access() {
        register();
        peer.operation(request(4));
    }

    private String request(int length) {
        return headers(length)
                + switch (opcode) {
                    case 0x03 -> "01020304";
                    case 0x06 -> "";
                    default -> "01020304 00000000";
                };
    }

    private String headers(int length) {
        return hex(
                "%02X%02X0000 10%s0005 %s %016X %06X00 %08X %s",
                opcode,
                (isTrusted ? 0x30 : 0x10) | (token.isEmpty() ? 0 : 0x08),
                hasEBit ? "50" : "10",
                opcode == 0x03 ? "" : opcode == 0x06 ? "00000000 00000000" : "00000000",
                region.address() + offset,
                otherTokenId != 0 ? otherTokenId : context.id(),
                length,
                token);
    }
}
