package io.ubswitch.wire.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.wire.Hex;
import io.ubswitch.wire.link.FlitException.Damage;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The literal BCRCs come from a separate program that follows section 4.7.2. */
class FlitsTest {
    private static final String NULL_BLOCK = "020000000000000000000000000000003d3b4dd6";

    /** One byte too long for a block, with CRD and ACK set. */
    private static final String LONG_FRAME = "d4678400" + "ab".repeat(632) + "cd";

    private static final String FIRST_BLOCK = "d4678400" + "ab".repeat(632) + "3ae1e9ac";
    private static final String LAST_BLOCK = "0067cd" + "00".repeat(13) + "37ce6aa3";

    @ParameterizedTest
    @CsvSource({
        "00678009 0102030405060708090a, 0000 3786a88d",
        "00678038 0102030405060708090a0b0c0d, 000000 00000000000000000000000000000000 1ea1c83c"
    })
    void aShortFrameGainsPaddingAndABcrc(String frame, String tail) throws Exception {
        assertThat(Hex.of(Flits.fromFrame(Hex.bytes(frame)))).isEqualTo(Hex.plain(frame + tail));
        assertThat(frames(frame + tail)).containsExactly(Hex.plain(frame));
    }

    @Test
    void aLaterBlockStartsWithAnLbhThatReturnsNothing() throws Exception {
        assertThat(Hex.of(Flits.fromFrame(Hex.bytes(LONG_FRAME))))
                .isEqualTo(FIRST_BLOCK + LAST_BLOCK);
        assertThat(frames(FIRST_BLOCK + LAST_BLOCK)).containsExactly(LONG_FRAME);
    }

    @Test
    void controlBlocksMayComeBetweenAnyTwoBlocks() throws Exception {
        assertThat(
                        frames(
                                NULL_BLOCK
                                        + FIRST_BLOCK
                                        + NULL_BLOCK
                                        + LAST_BLOCK
                                        + FIRST_BLOCK
                                        + LAST_BLOCK))
                .containsExactly(NULL_BLOCK, NULL_BLOCK, LONG_FRAME, LONG_FRAME);
    }

    @Test
    void everyLengthComesBackAndHasTheFlitsThatItsPlengthStates() throws Exception {
        byte[] bytes = new byte[Lph.MAX_FRAME_LENGTH];
        new Random(1).nextBytes(bytes);
        for (int payload = 1; payload <= Plength.MAX_PAYLOAD; payload++) {
            MemorySegment frame = MemorySegment.ofArray(bytes).asSlice(0, 4L + payload);
            int plength = Plength.encode(payload);
            Lph.write(frame, 0, payload % 16, Cfg.CNA24, payload % 4, plength);

            MemorySegment flits = Flits.fromFrame(frame);
            List<Long> mismatches = new ArrayList<>();
            Flits.toFrames(flits, back -> mismatches.add(back.mismatch(frame)));

            assertThat(flits.byteSize())
                    .isEqualTo(20L * (32 * (plength >> 10) + (plength >> 5 & 31) + 1));
            assertThat(mismatches).as("payload of %d", payload).containsExactly(-1L);
        }
    }

    @Test
    void everyFlippedBitAndEveryCutIsNoticed() {
        MemorySegment flits = Hex.bytes(FIRST_BLOCK + LAST_BLOCK);
        for (int bit = 0; bit < flits.byteSize() * 8; bit++) {
            byte[] damaged = flits.toArray(JAVA_BYTE);
            damaged[bit / 8] ^= (byte) (1 << bit % 8);
            assertThatThrownBy(() -> Flits.toFrames(MemorySegment.ofArray(damaged), _ -> {}))
                    .isInstanceOf(FlitException.class);
        }
        for (int length = 1; length < flits.byteSize(); length++) {
            assertDamage(Hex.of(flits.asSlice(0, length)), Damage.TRUNCATED, length < 640 ? 1 : 33);
        }
    }

    @Test
    void damageIsNamedWithItsBlock() {
        assertDamage(FIRST_BLOCK + LAST_BLOCK.replace("cd", "cc"), Damage.BAD_BCRC, 33);
        assertDamage(NULL_BLOCK + NULL_BLOCK.replace("d6", "d7"), Damage.BAD_BCRC, 2);
        assertDamage("00".repeat(20), Damage.BAD_LCH, 1);
        assertDamage(sealed("0067801f" + "00".repeat(16)), Damage.RESERVED_PLENGTH, 1);
        assertDamage(
                FIRST_BLOCK + sealed(LAST_BLOCK.replace("0067", "0047")), Damage.WRONG_LBH, 33);
        assertDamage(
                FIRST_BLOCK + sealed(LAST_BLOCK.replace("0067", "0066")), Damage.WRONG_LBH, 33);
        assertDamage(
                FIRST_BLOCK + sealed(LAST_BLOCK.replace("37ce", "77ce")), Damage.ERROR_FLAG, 33);
    }

    @Test
    void aReceiverIgnoresPaddingTheHopFieldsOfAnLbhAndAnEarlyErrorFlag() throws Exception {
        String first = sealed(FIRST_BLOCK.replace("3ae1", "7ae1"));

        assertThat(frames(first + sealed("fe77cd" + "ee".repeat(13) + "80000000")))
                .containsExactly(LONG_FRAME);
    }

    @ParameterizedTest
    @CsvSource({"00", "00678009 01", NULL_BLOCK})
    void onlyAWholeDataFrameIsCut(String bytes) {
        assertThatIllegalArgumentException().isThrownBy(() -> Flits.fromFrame(Hex.bytes(bytes)));
    }

    private static String sealed(String hex) {
        MemorySegment block = Hex.bytes(hex);
        Bcrc.seal(block, 0, (int) block.byteSize());
        return Hex.of(block);
    }

    private static void assertDamage(String flits, Damage damage, int flit) {
        assertThatThrownBy(() -> frames(flits))
                .hasMessageStartingWith("the block at flit " + flit + " ")
                .isInstanceOfSatisfying(
                        FlitException.class, it -> assertThat(it.damage()).isEqualTo(damage));
    }

    private static List<String> frames(String flits) throws FlitException {
        List<String> frames = new ArrayList<>();
        Flits.toFrames(Hex.bytes(flits), frame -> frames.add(Hex.of(frame)));
        return frames;
    }
}
