package io.ubswitch.deploy.wireshark;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.ParseResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The dissector in a real {@code tshark}, field by field against {@code ubswitch decode}. */
class FrameDissectorTest {
    private static final int UBOE_OFFSET = 10;
    private static final int MAX_BLOCK_BYTES = 640;

    @TempDir static Path directory;
    private static List<byte[]> frames;
    private static List<Map<String, List<String>>> decoded;

    @BeforeAll
    static void breedFrames() throws Exception {
        frames = new ArrayList<>(SeededFrames.breed(1, 1));
        // The longest Param_Exchg block, which alone has every word.
        frames.add(Arrays.copyOf(HexFormat.of().parseHex("7e003000"), MAX_BLOCK_BYTES));
        decoded = Decode.of(frames, directory);
    }

    @Test
    void theFramesHaveEveryFieldAndEveryFault() {
        Map<String, List<String>> all = Tshark.joined(decoded);

        assertThat(Decode.fields()).filteredOn(field -> !all.containsKey(field)).isEmpty();
        Set<ParseResult> unworded =
                Set.of(ParseResult.OK, ParseResult.ENCRYPTED, ParseResult.LENGTH_MISMATCH);
        assertThat(Set.copyOf(all.get("ub.error")))
                .anyMatch(error -> error.contains("but PLENGTH says"))
                .anyMatch(error -> error.contains("but CLENGTH says"))
                .containsAll(
                        Stream.of(ParseResult.values())
                                .filter(fault -> !unworded.contains(fault))
                                .map(ParseResult::description)
                                .toList());
        assertThat(all.get("ub.icrc_ok")).contains("true", "false");
        assertThat(all.get("ub.bcrc_ok")).contains("true", "false");
    }

    @Test
    void showsWhatDecodeShows() throws Exception {
        assertDissectedAsDecoded(frames, decoded);
    }

    @Tag("long")
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {2, 3})
    void agreesOnManyMoreFramesAndOnEveryTruncation(long seed) throws Exception {
        List<byte[]> many = new ArrayList<>(SeededFrames.breed(seed, 6));
        for (byte[] frame : SeededFrames.breed(seed, 1)) {
            if (SeededFrames.isSound(frame) && frame.length < 100) {
                IntStream.range(1, frame.length).forEach(n -> many.add(Arrays.copyOf(frame, n)));
            }
        }
        assertDissectedAsDecoded(many, Decode.of(many, directory));
    }

    @Test
    void showsTheWholeHeadersOfAFrameThatTheCaptureCutShort() throws Exception {
        int index = firstSoundFrameWith("ub.nth24.scna", "ub.rtph.psn");
        byte[] frame = frames.get(index);
        Capture capture = Capture.ofFrames();
        IntStream.range(0, frame.length).forEach(length -> capture.addStart(frame, length));

        var packets = Tshark.read(capture.writeIn(directory), withFields("ub.cut"));

        assertThat(packets.get(29)).containsKey("ub.nth24.scna").doesNotContainKey("ub.rtph.psn");
        assertThat(packets.get(30)).containsKey("ub.rtph.psn");
        for (Map<String, List<String>> packet : packets.subList(1, frame.length)) {
            assertThat(packet.remove("ub.cut")).isNotNull();
            assertThat(packet).doesNotContainKey("ub.icrc_ok");
            assertThat(decoded.get(index)).containsAllEntriesOf(Decode.comparable(packet));
        }
    }

    @Test
    void findsRawPortsAndUboeAmongOtherUdpTraffic() throws Exception {
        Capture capture = Capture.ofIpPackets();
        List<Map<String, List<String>>> expected = new ArrayList<>();
        capture.add(Capture.udp(40_100, 40_101, new byte[64]));
        expected.add(Map.of());

        // The first frame is recognised, here three times in one packet; then any frame is shown.
        int first = firstSoundFrameWith("ub.nth24.scna");
        capture.add(
                Capture.udp(
                        40_000, 40_001, frames.get(first), frames.get(first), frames.get(first)));
        expected.add(Tshark.joined(Stream.generate(() -> decoded.get(first)).limit(3).toList()));
        for (int index = 0; index < frames.size(); index++) {
            byte[] frame = frames.get(index);
            Map<String, List<String>> fields = decoded.get(index);
            if (index % 8 == 0) {
                capture.add(Capture.udp(40_000, 40_001, frame));
                expected.add(fields);
            }
            if (SeededFrames.isSound(frame)
                    && fields.containsKey("ub.udp.length")
                    && fields.containsKey("ub.icrc_ok")) {
                capture.add(Arrays.copyOfRange(frame, UBOE_OFFSET, frame.length));
                expected.add(fromTransportOn(fields));
            }
        }

        var packets = Tshark.read(capture.writeIn(directory), Decode.fields());

        assertThat(expected.stream().filter(fields -> !fields.containsKey("ub.lph.cfg")))
                .hasSizeGreaterThan(10);
        assertThat(packets).hasSameSizeAs(expected);
        for (int index = 0; index < expected.size(); index++) {
            assertThat(Decode.comparable(packets.get(index)))
                    .as("packet %d", index + 1)
                    .isEqualTo(expected.get(index));
        }
    }

    private static Map<String, List<String>> fromTransportOn(Map<String, List<String>> fields) {
        Map<String, List<String>> rest = new TreeMap<>(fields);
        rest.keySet().removeIf(name -> name.matches("ub\\.(lph|nth_ip|cci_\\w+|ipv.|udp)\\..*"));
        int udpLength = Integer.parseInt(fields.get("ub.udp.length").getFirst());
        rest.put("ub.length", List.of(String.valueOf(udpLength - 8)));
        return rest;
    }

    private static void assertDissectedAsDecoded(
            List<byte[]> frames, List<Map<String, List<String>>> decoded) throws Exception {
        Capture capture = Capture.ofFrames();
        frames.forEach(capture::add);

        // Frames that hold the host's own IP packets are handed on, and could hold anything.
        var packets =
                Tshark.read(
                        capture.writeIn(directory), Decode.fields(), "--disable-protocol", "udp");

        assertThat(packets).hasSameSizeAs(frames);
        for (int index = 0; index < frames.size(); index++) {
            assertThat(Decode.comparable(packets.get(index)))
                    .as(HexFormat.of().formatHex(frames.get(index)))
                    .isEqualTo(decoded.get(index));
        }
    }

    private static int firstSoundFrameWith(String... fields) {
        return IntStream.range(0, frames.size())
                .filter(index -> decoded.get(index).keySet().containsAll(List.of(fields)))
                .filter(index -> SeededFrames.isSound(frames.get(index)))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> withFields(String extra) {
        return Stream.concat(Decode.fields().stream(), Stream.of(extra)).toList();
    }
}
