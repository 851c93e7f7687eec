package io.ubswitch.deploy.wireshark;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.deploy.wireshark.TappedLink.Batch;
import io.ubswitch.link.LinkKey;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.Neighbour;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Link datagrams in a real {@code tshark}. */
class LinkDissectorTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final List<String> FRAME_FIELDS =
            List.of("ub.rtph.psn", "ub.payload", "ub.icrc_ok", "ub.error");

    /** A Write behind its LPH, with the PSN left open. */
    private static final String WRITE_HEADERS =
            "00010100020280025a32 8100000102030405 80%06x00000007 03101234101abcde"
                    + "00000000000010000123450000000003";

    private final List<byte[]> payloads = new ArrayList<>();
    private final List<byte[]> frames = IntStream.range(0, 120).mapToObj(this::write).toList();

    @TempDir Path directory;

    @Test
    void showsEveryFieldOfEveryTypeOfDatagram() throws Exception {
        String session = "0a0b0c0d 00000007 00000005";
        String limits = "00000100" + "00000000".repeat(14) + "ff123456";
        Map<String, String> cases =
                Map.of(
                        "010100e8 0102030405060708 1112131415161718 000005c0 00068000 00100000"
                                + "00".repeat(200),
                        "type=1 length=232 sender_id=0x0102030405060708"
                                + " echoed_id=0x1112131415161718 max_datagram=1472"
                                + " socket_buffer=425984 retry_buffer=1048576",
                        "0102001a" + session + "00000009 03 010203 0007",
                        "type=2 session=0x0a0b0c0d stamp=7 ack=5 sequence=9 lane=3"
                                + " credit_limit=66051 segment=0007",
                        "0103005a" + session + "0000002a 00000001" + limits + "0680",
                        "type=3 newest_stamp=42 flags=0x00000001 poll=1 clear=0"
                                + " credit_limit_vl0=256 credit_limit_vl15=1193046 arrived=6,7,20",
                        "01030058" + session + "0000002a 00000006" + limits,
                        "poll=0 draining=1 clear=1",
                        "01040010" + session,
                        "version=1 sealed=0 type=4 length=16",
                        "01050014" + session + "000005c0",
                        "type=5 probed_size=1472",
                        "01840028 0a0b0c0d" + "ee".repeat(8) + "55".repeat(24),
                        "sealed=1 type=4 session=0x0a0b0c0d encrypted=%s seal=%s"
                                .formatted("ee".repeat(8), "55".repeat(24)),
                        "01030010" + session,
                        "type=3 malformed=1",
                        "02040010" + session,
                        "version=2 malformed=1");
        Capture capture = Capture.ofIpPackets();
        cases.keySet().forEach(hex -> capture.add(Capture.udp(40_000, 40_001, bytes(hex))));
        List<String> names =
                cases.values().stream()
                        .flatMap(fields -> Stream.of(fields.split(" ")))
                        .map(field -> "ublink." + field.split("=", 2)[0])
                        .distinct()
                        .toList();

        var packets =
                Tshark.read(capture.writeIn(directory), names, "-d", "udp.port==40000,ublink");

        int index = 0;
        for (String expected : cases.values()) {
            assertThat(words(packets.get(index++))).contains(expected.split(" "));
        }
    }

    @Test
    void showsEachFrameOnceAndInOrderDespiteLossRepeatsAndARestart() throws Exception {
        Capture capture = Capture.ofIpPackets();
        for (int session = 0; session < 2; session++) {
            List<byte[]> half = frames.subList(60 * session, 60 * session + 60);
            new TappedLink(session, 0.1, LinkOptions.PLAIN)
                    .carry(half)
                    .batches
                    .forEach(batch -> capture.add(batch.packet()));
        }

        // The second pass shows what was stored, as Wireshark does when a packet is clicked.
        var all = read(capture, "-2");

        assertFramesAre(IntStream.range(0, frames.size()), all);
        assertThat(all).containsKeys("ublink.early", "ub.init.vl_enable");
        assertThat(all).doesNotContainKeys("ublink.gap", "ublink.malformed");
        assertThat(all.get("ublink.type")).contains("1", "2", "3", "5");
    }

    @Test
    void findsTheFramesInACaptureThatStartsLateAndMissesAPacket() throws Exception {
        List<Batch> batches = new TappedLink(1, 0, LinkOptions.PLAIN).carry(frames).batches;
        List<byte[]> segments =
                batches.stream()
                        .flatMap(batch -> batch.datagrams().stream())
                        .filter(datagram -> datagram[1] == 2)
                        .toList();
        Capture capture = Capture.ofIpPackets();
        boolean hasStarted = false;
        for (Batch batch : batches) {
            for (byte[] datagram : batch.datagrams()) {
                hasStarted |= segments.indexOf(datagram) == 3;
                byte[] packet = new Batch(batch.isFromA(), List.of(datagram)).packet();
                if (hasStarted && segments.indexOf(datagram) != 40) {
                    capture.add(packet);
                }
                if (segments.indexOf(datagram) == 50) {
                    capture.add(packet);
                }
            }
        }

        var all = read(capture);

        int start = streamBytes(segments, 3);
        int gapStart = streamBytes(segments, 40);
        int gapEnd = streamBytes(segments, 41);
        assertFramesAre(
                IntStream.range(0, frames.size())
                        .filter(n -> offset(n) >= start)
                        .filter(n -> offset(n + 1) <= gapStart || offset(n) >= gapEnd),
                all);
        assertThat(all.get("ublink.gap")).hasSize(1);
        assertThat(all.get("ublink.repeat")).hasSize(1);
    }

    @Tag("long")
    @Test
    void showsOnlyTheClearPartOfASealedLink() throws Exception {
        var key = new LinkKey("k".repeat(LinkKey.MIN_BYTES).getBytes(US_ASCII));
        var options = new LinkOptions(Neighbour.UNKNOWN, false, LinkOptions.NEVER_QUIET, key);
        Capture capture = Capture.ofIpPackets();
        new TappedLink(1, 0, options).carry(frames).batches.forEach(b -> capture.add(b.packet()));

        var all = read(capture);

        assertThat(all.keySet()).containsExactly("ub.init.vl_enable", "ublink.type");
        assertThat(all.get("ublink.type")).contains("1", "2", "3", "4", "5");
    }

    @Tag("long")
    @Test
    void takesDatagramsThatAreCutShortOrDamaged() throws Exception {
        var random = new Random(1);
        Capture capture = Capture.ofIpPackets();
        for (Batch batch : new TappedLink(1, 0.1, LinkOptions.PLAIN).carry(frames).batches) {
            for (byte[] datagram : batch.datagrams()) {
                byte[] packet = Capture.udp(40_000, 40_001, datagram);
                IntStream.range(28, Math.min(packet.length, 60))
                        .forEach(length -> capture.addStart(packet, length));
                packet[28 + random.nextInt(Math.min(datagram.length, 32))] ^=
                        (byte) random.nextInt();
                capture.add(packet);
            }
        }

        // Reading fails on any error in the Lua code.
        assertThat(read(capture)).containsKeys("ublink.cut", "ublink.malformed");
    }

    private Map<String, List<String>> read(Capture capture, String... options) throws Exception {
        List<String> fields = new ArrayList<>(FRAME_FIELDS);
        fields.add("ub.init.vl_enable");
        Stream.of("type", "early", "gap", "repeat", "malformed", "cut")
                .forEach(name -> fields.add("ublink." + name));
        return Tshark.joined(Tshark.read(capture.writeIn(directory), fields, options));
    }

    private void assertFramesAre(IntStream expected, Map<String, List<String>> all) {
        List<Integer> numbers = expected.boxed().toList();
        assertThat(all.get("ub.rtph.psn"))
                .containsExactlyElementsOf(numbers.stream().map(String::valueOf).toList());
        assertThat(all.get("ub.payload"))
                .containsExactlyElementsOf(
                        numbers.stream().map(payloads::get).map(HEX::formatHex).toList());
        assertThat(Decode.comparable(all).get("ub.icrc_ok")).containsOnly("true");
        assertThat(all).doesNotContainKey("ub.error");
    }

    /** Most are far smaller than a datagram, and some span many. */
    private byte[] write(int psn) {
        var random = new Random(psn);
        byte[] payload = new byte[psn % 10 == 5 ? random.nextInt(600, 10_000) : 1 + psn];
        random.nextBytes(payload);
        payloads.add(payload);
        byte[] frame =
                bytes(
                        "00000000"
                                + WRITE_HEADERS.formatted(psn)
                                + HEX.formatHex(payload)
                                + "00000000");
        var segment = MemorySegment.ofArray(frame);
        Lph.write(segment, 0, psn % 3, Cfg.CNA24, 0, Plength.encode(frame.length - Lph.LENGTH));
        new Icrc().seal(segment, 0, frame.length);
        return frame;
    }

    private int offset(int frame) {
        return frames.stream().limit(frame).mapToInt(bytes -> bytes.length).sum();
    }

    private static int streamBytes(List<byte[]> datagrams, int count) {
        return datagrams.stream().limit(count).mapToInt(datagram -> datagram.length - 24).sum();
    }

    private static List<String> words(Map<String, List<String>> packet) {
        return packet.entrySet().stream()
                .map(field -> field.getKey() + "=" + String.join(",", field.getValue()))
                .map(word -> word.replace("ublink.", "").replace("True", "1").replace("False", "0"))
                .toList();
    }

    private static byte[] bytes(String hex) {
        return HEX.parseHex(hex.replace(" ", ""));
    }
}
