package io.ubswitch.endpoint.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.RawLink;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.zip.CRC32;

/**
 * A test's own bytes on one end of a raw link, and an engine on the other. The engine is CNA 0x101
 * with TPN 0x102; the script is CNA 0x202 with TPN 0x30405.
 */
final class ScriptedPeer implements DatagramSink {
    static final long RTO_NS = 1_000_000;
    static final int MTU = 4096;
    static final String UTPH = "00000000 00000000 00000000 00000000";

    /** A place in the script's memory, and its Jetty. */
    static final Remote SEGMENT = new Remote(0x202, 0x77, 0x12345, 0x1000, 1L << 40, Node.TOKEN);

    static final Remote JETTY = new Remote(0x202, 0x77, 0x20, 0, 0, Node.TOKEN);

    /** The key of its profile is 0x20000. */
    static final Service GO_BACK_N = new Service(ServiceMode.ROI, Profile.ofKey(0x2_0000));

    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final int RTPH_AT = 14;

    final Node node;
    final List<byte[]> frames = new ArrayList<>();
    long nowNs;

    private final int firstPsn;
    private final long profileKey;
    private int nextPacket;
    private int nextTpmsn;

    /** Both directions start at this PSN. */
    ScriptedPeer(int firstPsn, long ackDelayNs) {
        this(firstPsn, ackDelayNs, GO_BACK_N);
    }

    ScriptedPeer(int firstPsn, long ackDelayNs, Service service) {
        profileKey = service.profile().key();
        this.firstPsn = firstPsn;
        var settings =
                new TransportSettings(
                        8192,
                        512,
                        ackDelayNs,
                        new TransportSettings.Timeouts(RTO_NS, RTO_NS, RTO_NS, 100 * RTO_NS));
        var engine =
                new Engine(
                        new EngineSettings(0x101, settings, Fabric.RECEIVER_TIMEOUT_NS),
                        List.of(listener -> new RawLink(this, listener, Arena.ofAuto())),
                        new CountingRandom());
        node = new Node(0x101, engine, 1 << 20, service);
    }

    /** A peer whose channel is set up, and whose engine acknowledges each packet at once. */
    static ScriptedPeer connected(int firstPsn) {
        return new ScriptedPeer(firstPsn, 0).connect();
    }

    static String hex(String spaced, Object... values) {
        return spaced.formatted(values).replace(" ", "");
    }

    ScriptedPeer connect() {
        tell(0, hello(0, 0));
        tell(0, hello(1, 3));
        sent();
        return this;
    }

    String hello(int flags, long echo) {
        return hex(
                "01010000 0000000000000077 0000000000000099 00030405 %08X 1000 %04X %016X %016X"
                        + " 00000000",
                firstPsn, flags, echo, profileKey);
    }

    int psn(int packet) {
        return (firstPsn + packet) & 0xFF_FFFF;
    }

    /** Sends a message to a well-known Jetty. */
    void tell(int jetty, String message) {
        inject(hex("%s 00100000 0810%04X %08X 00000000 %s", UTPH, jetty, jetty, message));
    }

    /** Sends a whole operation in the next packet. */
    void operation(String body) {
        packet(true, body);
    }

    void packet(boolean isLast, String body) {
        inject(rtph(isLast, nextPacket++, isLast ? nextTpmsn++ : nextTpmsn) + hex(body));
    }

    String rtph(boolean isLast, int packet, int tpmsn) {
        return hex("%s 00 030405 000102 00 %06X 00 %06X", isLast ? "81" : "01", psn(packet), tpmsn);
    }

    /** Hands the engine a packet, given from its transport header on. */
    void inject(String transportBytes) {
        injectFrame(frame(transportBytes));
    }

    void injectFrame(byte[] frame) {
        node.engine.advanceTo(nowNs);
        node.engine.link(0).onDatagram(MemorySegment.ofArray(frame), 0, frame.length);
    }

    static byte[] frame(String transportBytes) {
        int padding = -(transportBytes.length() / 2) & 3;
        byte[] frame =
                HEX.parseHex(
                        hex("00078000 000202 000101 0000 00 02")
                                + transportBytes
                                + "00".repeat(padding + 4));
        frame[RTPH_AT + 1] |= (byte) (padding << 4);
        return sealed(frame);
    }

    /** Writes PLENGTH and the ICRC. */
    static byte[] sealed(byte[] frame) {
        Lph.setPlength(MemorySegment.ofArray(frame), 0, Plength.encode(frame.length - 4));
        byte[] covered = Arrays.copyOfRange(frame, 4, frame.length - 4);
        Arrays.fill(covered, 6, 9, (byte) 0xFF);
        var crc = new CRC32();
        crc.update(covered);
        ByteBuffer.wrap(frame).putInt(frame.length - 4, Integer.reverseBytes((int) crc.getValue()));
        return frame;
    }

    /** Polls the engine, and returns its packets from the transport header to the payload's end. */
    List<String> sent() {
        frames.clear();
        do {
            node.poll(nowNs);
        } while (node.engine.nextDeadlineNs() <= nowNs);
        List<String> packets = new ArrayList<>();
        for (byte[] frame : frames) {
            assertThat(frame).as("PLENGTH and ICRC").isEqualTo(sealed(frame.clone()));
            int padding = (frame[RTPH_AT + 1] >> 4) & 3;
            packets.add(HEX.formatHex(frame, RTPH_AT, frame.length - 4 - padding));
        }
        return packets;
    }

    /** As {@link #sent}, but only the RTP data packets, and from the transaction headers on. */
    List<String> transactions() {
        return sent().stream()
                .filter(packet -> packet.charAt(1) == '1')
                .map(packet -> packet.substring(32))
                .toList();
    }

    /** Acknowledges all up to this packet. */
    void acknowledge(int packet) {
        inject(hex("02 00 030405 000102 00 %06X 00 000000", psn(packet)));
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        frames.add(buffer.asSlice(offset, length).toArray(JAVA_BYTE));
    }

    @Override
    public void flush() {}

    /** Gives incarnation 1, nonces from 3, TPNs from 0x102, and the chosen first PSN. */
    private final class CountingRandom implements RandomGenerator {
        private long nextLong = -1;
        private int ints;

        @Override
        public long nextLong() {
            nextLong += 2;
            return nextLong;
        }

        @Override
        public int nextInt() {
            return ints++ % 2 == 0 ? 0x102 + ints / 2 : firstPsn;
        }
    }
}
