package io.ubswitch.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.decode.DecodedHeader;
import io.ubswitch.wire.decode.FrameDecoder;
import io.ubswitch.wire.decode.FrameText;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each frame has a segment of exactly its size, so a read outside it throws. */
class HostileBytesTest {
    private static final List<byte[]> GOOD =
            Frames.ALL.stream().map(hex -> Hex.bytes(hex).toArray(ValueLayout.JAVA_BYTE)).toList();

    private final FrameParser parser = new FrameParser();
    private final FrameDecoder decoder = new FrameDecoder();
    private final Icrc icrc = new Icrc();

    @Test
    void noTruncatedFramePasses() {
        for (byte[] frame : GOOD) {
            for (int length = 0; length < frame.length; length++) {
                byte[] cut = Arrays.copyOf(frame, length);
                assertThat(examine(cut)).isNotEqualTo(ParseResult.OK);
                examine(withRightPlength(cut));
            }
        }
    }

    @Test
    void anyValueOfAnyByteIsSafe() {
        for (byte[] frame : GOOD) {
            for (int at = 0; at < frame.length; at++) {
                byte[] changed = frame.clone();
                for (int value = 0; value < 256; value++) {
                    changed[at] = (byte) value;
                    parse(changed);
                }
            }
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void mutatedFramesAreSafeAndReachEveryFault(long seed) {
        var random = new Random(seed);
        Set<ParseResult> seen = EnumSet.noneOf(ParseResult.class);
        for (int round = 0; round < 100_000; round++) {
            byte[] good = GOOD.get(random.nextInt(GOOD.size()));
            int length = random.nextBoolean() ? good.length : 1 + random.nextInt(good.length + 40);
            byte[] frame = Arrays.copyOf(good, length);
            for (int changes = random.nextInt(6); changes > 0; changes--) {
                int flips = random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt(256);
                frame[random.nextInt(length)] ^= (byte) flips;
            }
            if (random.nextInt(8) > 0) {
                withRightPlength(frame);
            }
            seen.add(round % 16 == 0 ? examine(frame) : parse(frame));
        }
        assertThat(seen).containsExactlyInAnyOrder(ParseResult.values());
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void randomBytesAreSafe(long seed) {
        var random = new Random(seed);
        for (int round = 0; round < 5_000; round++) {
            byte[] frame = new byte[random.nextInt(round % 50 == 0 ? 11_000 : 200)];
            random.nextBytes(frame);
            examine(random.nextBoolean() ? withRightPlength(frame) : frame);
        }
    }

    @ParameterizedTest
    @EnumSource(Header.class)
    void aHeaderOfAnAcceptedLengthAlwaysPrints(Header header) {
        var random = new Random(1);
        int accepted = 0;
        for (int round = 0; round < 5_000; round++) {
            byte[] bytes =
                    new byte[random.nextBoolean() ? header.minLength() : random.nextInt(140)];
            random.nextBytes(bytes);
            if (bytes.length > 2 && random.nextBoolean()) {
                bytes[2] = 0; // A scan header of no hops.
            }
            var segment = MemorySegment.ofArray(bytes);
            if (DecodedHeader.lengthFault(header, segment).isEmpty() && accepted++ < 100) {
                assertThat(FrameText.of(DecodedHeader.of(header, segment))).contains(header.kind());
            }
        }
        assertThat(accepted).isPositive();
    }

    private ParseResult examine(byte[] frame) {
        String text = FrameText.of(decoder.decode(MemorySegment.ofArray(frame)));
        assertThat(text).startsWith(frame.length + " byte");
        return parse(frame);
    }

    /** Also checks that all the parser reports lies in the frame, in the order of the enum. */
    private ParseResult parse(byte[] frame) {
        var segment = MemorySegment.ofArray(frame);
        ParseResult result = parser.parse(segment, 0, frame.length);
        icrc.isValid(segment, 0, frame.length);
        long end = frame.length - (parser.hasIcrc() ? Icrc.LENGTH : 0);
        boolean isSound =
                parser.payloadLength() >= 0
                        && parser.payloadOffset() + parser.payloadLength() <= end;
        long previous = 0;
        for (Header header : Header.values()) {
            if (parser.has(header)) {
                long offset = parser.offset(header);
                isSound &= offset >= previous && offset + parser.length(header) <= end;
                previous = offset;
            }
        }
        assertThat(isSound).as(() -> Hex.of(segment)).isTrue();
        return result;
    }

    /** Lets a frame past the first check, to the faults behind it. */
    private static byte[] withRightPlength(byte[] frame) {
        var segment = MemorySegment.ofArray(frame);
        if (frame.length > Lph.LENGTH
                && frame.length <= Lph.MAX_FRAME_LENGTH
                && Lph.cfg(segment, 0) != 0) {
            Lph.setPlength(segment, 0, Plength.encode(frame.length - Lph.LENGTH));
        }
        return frame;
    }
}
