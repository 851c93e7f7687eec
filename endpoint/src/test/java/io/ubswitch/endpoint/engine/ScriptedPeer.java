package io.ubswitch.endpoint.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.network.IpPlan;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.RawLink;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;

/**
 * A test's own bytes on one end of a raw link, and an engine on the other. The engine is CNA 0x101
 * with TPN 0x102, Jetty 0x400, and TokenID 1 at address 0x1000; the script is CNA 0x202 with TPN
 * 0x30405.
 */
final class ScriptedPeer implements DatagramSink {
    static final long RTO_NS = 1_000_000;
    static final long PEER_TIMEOUT_NS = 100 * RTO_NS;
    static final int MTU = 4096;
    static final String UTPH = "00000000 00000000 00000000 00000000";

    /** A place in the script's memory, and its Jetty. */
    static final Remote SEGMENT = new Remote(0x202, 0x77, 0x12345, 0x1000, 1L << 40, Node.TOKEN);

    static final Remote JETTY = new Remote(0x202, 0x77, 0x20, 0, 0, Node.TOKEN);

    /** The key of its profile is 0x20000. */
    static final Service GO_BACK_N = new Service(ServiceMode.ROI, Profile.ofKey(0x2_0000));

    final Node node;
    final Framing framing;
    final List<byte[]> frames = new ArrayList<>();
    long nowNs;
    LinkListener listener;

    /** The channel of the script's next packets. */
    int channel;

    /** The CCI of the script's next frames. */
    int cci;

    /** The script's own first PSN, which is the engine's unless it is changed before the hello. */
    int scriptPsn;

    private final int firstPsn;
    private final long profileKey;
    private final int[] nextPacket = new int[Profile.MAX_CHANNELS];
    private final int[] nextTpmsn = new int[Profile.MAX_CHANNELS];

    ScriptedPeer(int firstPsn, long ackDelayNs) {
        this(firstPsn, ackDelayNs, GO_BACK_N);
    }

    ScriptedPeer(int firstPsn, long ackDelayNs, Service service) {
        this(firstPsn, ackDelayNs, service, 1);
    }

    ScriptedPeer(int firstPsn, long ackDelayNs, Service service, int upi) {
        Profile profile = service.profile();
        profileKey = profile.key();
        framing = new Framing(profile.transport(), profile.format(), upi);
        this.firstPsn = firstPsn;
        scriptPsn = firstPsn;
        var settings =
                new TransportSettings(
                                isRtp() ? 8192 : MTU,
                                512,
                                ackDelayNs,
                                new TransportSettings.Timeouts(
                                        RTO_NS, RTO_NS, RTO_NS, PEER_TIMEOUT_NS))
                        .with(controlOf(profile.signal()), List.of(), Map.of());
        var network =
                new NetworkSettings(
                        0x101,
                        List.of(0),
                        upi,
                        List.of(1),
                        IpPlan.DEFAULT,
                        NetworkSettings.SAME_LANES);
        var engine =
                new Engine(
                        new EngineSettings(
                                network, settings, HeaderFormat.CNA24, Fabric.RECEIVER_TIMEOUT_NS),
                        List.of(this::newLink),
                        new CountingRandom());
        node = new Node(0x101, engine, 1 << 20, service);
    }

    /** A peer whose channel is set up, and whose engine acknowledges each packet at once. */
    static ScriptedPeer connected(int firstPsn) {
        return new ScriptedPeer(firstPsn, 0).connect();
    }

    static ScriptedPeer connected(int firstPsn, ServiceMode mode, Retransmission repair) {
        return new ScriptedPeer(firstPsn, 0, service(mode, Framing.USUAL, repair, Signal.NONE))
                .connect();
    }

    static ScriptedPeer connected(ServiceMode mode, Framing framing, Signal signal) {
        Service service = service(mode, framing, Retransmission.SELECTIVE, signal);
        return new ScriptedPeer(0, 0, service, framing.upi()).connect();
    }

    /** In partition 1, and with the shortest addresses that the transport allows. */
    static ScriptedPeer connected(ServiceMode mode, TransportMode transport) {
        boolean isShort = transport == TransportMode.CTP || transport == TransportMode.BYPASS;
        var framing = new Framing(transport, isShort ? HeaderFormat.CNA16 : HeaderFormat.CNA24, 1);
        return connected(mode, framing, Signal.NONE);
    }

    static Service service(
            ServiceMode mode, Framing framing, Retransmission repair, Signal signal) {
        return new Service(
                mode,
                new Profile(
                        framing.transport(),
                        framing.format(),
                        0,
                        framing.format().isIp() ? 1 : 0,
                        Routing.PER_FLOW_SHORTEST,
                        Service.answersOf(mode),
                        repair,
                        signal,
                        1));
    }

    static String hex(String spaced, Object... values) {
        return (values.length == 0 ? spaced : spaced.formatted(values)).replace(" ", "");
    }

    ScriptedPeer connect() {
        if (isRtp()) {
            tell(0, hello(0, 0));
            tell(0, hello(1, 3));
            sent();
        }
        return this;
    }

    boolean isRtp() {
        return framing.transport() == TransportMode.RTP;
    }

    String hello(int flags, long echo) {
        return hex(
                "01010000 0000000000000077 0000000000000099 00030405 %08X 1000 %04X %016X %016X"
                        + " 00000000",
                scriptPsn, flags, echo, profileKey);
    }

    /** The PSN of one of the engine's packets. */
    int psn(int packet) {
        return (firstPsn + packet) & 0xFF_FFFF;
    }

    /** A request of the engine's Jetty for the script's segment, on the first local bytes. */
    Work work(int opcode, long id, long length) {
        return node.jetty.newRequest(opcode, id, node.region, 0, length).to(SEGMENT, 0);
    }

    void post(Work work) {
        node.engine.post(work);
    }

    /** Sends a message to a well-known Jetty. */
    void tell(int jetty, String message) {
        Framing utp = framing.forDatagrams();
        String send = hex("00100000 0810%04X %08X 00000000 %s", jetty, jetty, message);
        injectFrame(utp.frame(0x202, 0x101, 0, utp.dataHeaders(0x202, 0x101, "") + send));
    }

    /** Sends a whole operation in the next packet. */
    void operation(String body) {
        packet(true, body);
    }

    void packet(boolean isLast, String body) {
        injectFrame(nextFrame(isLast, body));
    }

    /** Makes the next packet, which a test may lose, change or delay. */
    byte[] nextFrame(boolean isLast, String body) {
        String rtph = rtph(isLast, nextPacket[channel]++, nextTpmsn[channel]);
        nextTpmsn[channel] += isLast ? 1 : 0;
        return framing.frame(
                0x202, 0x101, cci, framing.dataHeaders(0x202, 0x101, rtph) + hex(body));
    }

    /** Sends a fake packet in place of the latest, which ended an operation. */
    void fake() {
        String rtph = rtph(true, nextPacket[channel] - 1, (nextTpmsn[channel] - 1) & 0xFF_FFFF);
        inject(rtph.substring(0, 16) + "C0" + rtph.substring(18));
    }

    String rtph(boolean isLast, int packet, int tpmsn) {
        return hex(
                "%s 00 %06X %06X 00 %06X 00 %06X",
                isLast ? "81" : "01",
                0x30405 + channel,
                0x102 + channel,
                (scriptPsn + packet) & 0xFF_FFFF,
                tpmsn);
    }

    /** Hands the engine a packet, given from its transport header on. */
    void inject(String transportBytes) {
        injectFrame(framing.frame(0x202, 0x101, cci, hex(transportBytes)));
    }

    void injectFrame(byte[] frame) {
        node.engine.advanceTo(nowNs);
        node.engine.link(0).onDatagram(MemorySegment.ofArray(frame), 0, frame.length);
    }

    static byte[] frame(String transportBytes) {
        return Framing.USUAL.frame(0x202, 0x101, 0, transportBytes);
    }

    static byte[] sealed(byte[] frame) {
        return Framing.sealed(frame);
    }

    /** Polls the engine until it has done all that is due, and keeps its frames. */
    void poll() {
        frames.clear();
        int cycles = 0;
        do {
            if (++cycles > 1000) {
                throw new AssertionError("the engine spins");
            }
            node.poll(nowNs);
        } while (node.engine.nextDeadlineNs() <= nowNs);
    }

    /** Stays silent for so long, in steps of one timeout. */
    void waitFor(long durationNs) {
        poll();
        for (long endNs = nowNs + durationNs; nowNs < endNs; poll()) {
            nowNs += RTO_NS;
        }
    }

    /** Polls the engine, and returns its packets from the transport header to the payload's end. */
    List<String> sent() {
        poll();
        for (byte[] frame : frames) {
            assertThat(Arrays.mismatch(frame, sealed(frame.clone())))
                    .as("PLENGTH and ICRC")
                    .isEqualTo(-1);
        }
        return frames.stream().map(Framing::packetOf).toList();
    }

    /** As {@link #sent}, but only the data packets, and from the transaction headers on. */
    List<String> transactions() {
        int headers = framing.dataHeaders(0, 0, hex(UTPH)).length();
        return sent().stream()
                .filter(packet -> !isRtp() || packet.charAt(1) == '1')
                .map(packet -> packet.substring(Math.min(headers, packet.length())))
                .toList();
    }

    /** Polls the engine, and returns the results of all its work so far. */
    List<Syndrome> results() {
        poll();
        return node.results();
    }

    /** Acknowledges all up to this packet. */
    void acknowledge(int packet) {
        respond(packet, "00");
    }

    /** Sends a TPACK or a TPNAK, with its RSPST and RSPINFO as one byte. */
    void respond(int packet, String status) {
        inject(hex("02 00 030405 000102 00 %06X %s 000000", psn(packet), status));
    }

    /** The engine's memory from an offset on. */
    String memory(int offset, int length) {
        return HexFormat.of().withUpperCase().formatHex(node.bytes, offset, offset + length);
    }

    void setMemory(int offset, String bytes) {
        ByteBuffer.wrap(node.bytes).put(offset, HexFormat.of().parseHex(hex(bytes)));
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        frames.add(buffer.asSlice(offset, length).toArray(JAVA_BYTE));
    }

    @Override
    public void flush() {}

    private Link newLink(LinkListener engine) {
        listener = engine;
        return new RawLink(this, engine, Arena.ofAuto());
    }

    private static IntFunction<CongestionControl> controlOf(Signal signal) {
        return switch (signal) {
            case NONE -> CongestionControl::none;
            case LDCP -> CongestionControl::ldcp;
            case CAQM -> CongestionControl::caqm;
            case FECN -> CongestionControl::dcqcn;
            case FECN_RTT -> CongestionControl::fecnRtt;
        };
    }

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
            return ints++ % 2 == 0 ? 0x102 + ints / 2 * Profile.MAX_CHANNELS : firstPsn;
        }
    }
}
