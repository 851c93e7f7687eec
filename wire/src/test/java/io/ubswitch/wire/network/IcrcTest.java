package io.ubswitch.wire.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.ubswitch.wire.Frames;
import io.ubswitch.wire.Hex;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class IcrcTest {
    private final Icrc icrc = new Icrc();

    /** A frame, and the bits after its LPH that the ICRC does not protect (section 5.3.7). */
    static List<Arguments> frames() {
        return List.of(
                arguments(Frames.CNA24_ACK, "000000 000000 ffff ff"),
                arguments(Frames.CNA24_WRITE, "000000 000000 ffff ff"),
                arguments(Frames.CONFIGURATION, "0000 0000 ffff ff"),
                arguments(Frames.ENUMERATION, "0000 0000 ffff ff"),
                arguments(
                        Frames.IPV4_ACK,
                        "ffffffffffff 00ff0000 00000000 ff00ffff" + "00".repeat(14) + "ffff"),
                arguments(
                        Frames.IPV6_UTP_SEND,
                        "ffffffffffff 0fffffff 000000ff" + "00".repeat(38) + "ffff"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("frames")
    void sealsKnownFrames(String hex) {
        MemorySegment buffer = Hex.bytes("ee" + hex + "ee");
        int length = (int) buffer.byteSize() - 2;
        assertThat(icrc.isValid(buffer, 1, length)).isTrue();

        buffer.asSlice(1 + length - Icrc.LENGTH, Icrc.LENGTH).fill((byte) 0);
        icrc.seal(buffer, 1, length);

        assertThat(Hex.of(buffer)).isEqualTo(Hex.plain("ee" + hex + "ee"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("frames")
    void protectsEveryBitButThoseThatASwitchMayChange(String hex, String unprotected) {
        byte[] frame = Hex.bytes(hex).toArray(ValueLayout.JAVA_BYTE);
        byte[] free = new byte[frame.length];
        for (int bit = 0; bit < frame.length * Byte.SIZE; bit++) {
            byte flip = (byte) (1 << bit % Byte.SIZE);
            byte[] changed = frame.clone();
            changed[bit / Byte.SIZE] ^= flip;
            if (icrc.isValid(MemorySegment.ofArray(changed), 0, frame.length)) {
                free[bit / Byte.SIZE] |= flip;
            }
        }
        // CFG is not covered, but it decides what is.
        assertThat(Hex.of(MemorySegment.ofArray(free)))
                .matches("fff0ffff" + Hex.plain(unprotected) + "0*");
    }

    /** Short frames, heap segments and further buffers are copied; the rest are read in place. */
    @Test
    void everyLengthInEveryKindOfMemoryGivesEthernetsCrc() {
        int size = Lph.MAX_FRAME_LENGTH + 7;
        var random = new Random(1);
        try (var confined = Arena.ofConfined();
                var shared = Arena.ofShared()) {
            var buffers = new MemorySegment[24];
            Arrays.setAll(buffers, i -> (i % 2 == 0 ? confined : shared).allocate(size));
            buffers[2] = MemorySegment.ofArray(new byte[size]);
            buffers[3] = MemorySegment.ofArray(new long[size / Long.BYTES + 1]);
            buffers[4] = Arena.ofAuto().allocate(size);
            for (int length = 18; length <= Lph.MAX_FRAME_LENGTH; length++) {
                byte[] frame = new byte[length];
                random.nextBytes(frame);
                frame[1] = 7;
                MemorySegment buffer = buffers[random.nextInt(buffers.length)];
                MemorySegment placed = buffer.asSlice(length % 8, length);
                placed.copyFrom(MemorySegment.ofArray(frame));

                icrc.seal(buffer, length % 8, length);

                assertThat(placed.mismatch(sealedPlainly(frame)))
                        .as("%d bytes", length)
                        .isEqualTo(-1);
                assertThat(icrc.isValid(buffer, length % 8, length)).isTrue();
            }
        }
    }

    /** On the heap a frame is copied whole; in native memory, only as far as its alignment asks. */
    @ParameterizedTest(name = "{index}")
    @MethodSource("frames")
    void aLongFrameHasOneIcrcWhereverItLies(String hex) {
        byte[] frame = Arrays.copyOf(Hex.bytes(hex).toArray(ValueLayout.JAVA_BYTE), 1000);
        icrc.seal(MemorySegment.ofArray(frame), 0, frame.length);
        MemorySegment buffer = Arena.ofAuto().allocate(2000);
        for (int offset = 0; offset < 16; offset++) {
            MemorySegment.copy(frame, 0, buffer, ValueLayout.JAVA_BYTE, offset, frame.length);
            assertThat(icrc.isValid(buffer, offset, frame.length)).as("at %d", offset).isTrue();
        }
    }

    @Test
    void aFrameWithNoPlaceForAnIcrcIsRefused() {
        for (String hex :
                List.of(
                        "",
                        "0007",
                        "0007" + "00".repeat(15),
                        Frames.COHERENT_READ,
                        Frames.NEIGHBOUR)) {
            MemorySegment frame = Hex.bytes(hex);
            int length = (int) frame.byteSize();
            assertThat(icrc.isValid(frame, 0, length)).isFalse();
            assertThatIllegalArgumentException().isThrownBy(() -> icrc.seal(frame, 0, length));
        }
    }

    private static MemorySegment sealedPlainly(byte[] cna24Frame) {
        byte[] masked = cna24Frame.clone();
        Arrays.fill(masked, 10, 13, (byte) 0xFF);
        var crc = new CRC32();
        crc.update(masked, 4, masked.length - 8);
        return MemorySegment.ofBuffer(
                ByteBuffer.wrap(cna24Frame)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt(masked.length - 4, (int) crc.getValue()));
    }
}
