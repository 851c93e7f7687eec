package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.MTU;
import static io.ubswitch.endpoint.engine.ScriptedPeer.RTO_NS;
import static io.ubswitch.endpoint.engine.ScriptedPeer.UTPH;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sound packets with random changes and good checksums, in every transport, mode and opcode. */
class MutationTest {
    private static final int ROUNDS = 120;
    private static final int BUFFER_BYTES = 2 * MTU + 64;
    private static final String SECRET = "5E".repeat(8);
    private static final String[] STATUSES = {
        "00", "A2", "A0", "A1", "20", "41", "60", "61", "62", "1F"
    };

    private static final Set<Syndrome> MET = EnumSet.noneOf(Syndrome.class);

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("io.ubswitch.endpoint.engine.FaultyFabricTest#seeds")
    void noPeerCrashesAnEngineOrReachesWhatItWasNotGiven(long seed) {
        var random = new Random(seed);
        for (Framing framing : Framing.all().toList()) {
            for (ServiceMode mode : ServiceMode.values()) {
                if (framing.carries(mode)) {
                    MET.addAll(new Episode(random, framing, mode).run());
                }
            }
        }
    }

    @AfterAll
    static void thePacketsGotFarEnough() {
        assertThat(MET)
                .contains(
                        Syndrome.NONE,
                        Syndrome.REMOTE_ABORT,
                        Syndrome.OUT_OF_TURN,
                        Syndrome.PAGE_NOT_PRESENT,
                        Syndrome.ADDRESS_OUT_OF_RANGE,
                        Syndrome.WRITE_NOT_PERMITTED,
                        Syndrome.READ_NOT_PERMITTED,
                        Syndrome.RESPONSE_INVALID,
                        Syndrome.RESPONSE_LENGTH_MISMATCH);
    }

    private static final class Episode {
        private final Random random;
        private final ScriptedPeer peer;
        private final Service service;
        private final List<Exchange> ownRequests;
        private final List<Exchange> theirRequests;

        /** Peers have no right here. Receives and results get its start, and nothing the rest. */
        private final byte[] local = new byte[2 * BUFFER_BYTES];

        private final byte[] readOnly = new byte[256];
        private final List<Region> regions = new ArrayList<>();
        private final List<String> unanswered = new ArrayList<>();
        private final List<byte[]> delayed = new ArrayList<>();
        private final boolean changesLowerHeaders;
        private WorkQueues jetty;
        private int posted;
        private int newestPsn;
        private int tassn;

        Episode(Random random, Framing framing, ServiceMode mode) {
            this.random = random;
            Profile one =
                    ScriptedPeer.service(
                                    mode,
                                    framing,
                                    any(Retransmission.values()),
                                    any(Signal.values()))
                            .profile();
            boolean isGroup =
                    framing.transport() == TransportMode.RTP
                            && mode != ServiceMode.ROL
                            && random.nextBoolean();
            service = new Service(mode, isGroup ? Profile.ofKey(one.key() + 1) : one);
            peer = new ScriptedPeer(0xFFFFF0, 0, service, framing.upi()).connect();
            jetty = peer.node.jetty;
            ownRequests = Exchange.of(service);
            ServiceMode usual = framing.carries(ServiceMode.ROI) ? ServiceMode.ROI : mode;
            theirRequests = new ArrayList<>(ownRequests);
            theirRequests.addAll(
                    Exchange.of(
                            ScriptedPeer.service(
                                    usual, framing, Retransmission.SELECTIVE, Signal.NONE)));
            Arrays.fill(local, BUFFER_BYTES, local.length, (byte) 0x5E);
            regions.add(peer.node.register(MemorySegment.ofArray(local), 0));
            regions.add(peer.node.register(MemorySegment.ofArray(readOnly), Region.READ));
            changesLowerHeaders = random.nextInt(3) == 0;
        }

        /** Returns all that the engine reported or counted. */
        List<Syndrome> run() {
            for (int round = 0; round < ROUNDS; round++) {
                act();
                peer.cci = random.nextInt(1 << 16);
                peer.channel = random.nextInt(service.profile().channels());
                switch (random.nextInt(4)) {
                    case 0 -> request();
                    case 1 -> respond();
                    case 2 -> longRequest();
                    default -> acknowledge();
                }
                if (random.nextBoolean()) {
                    peer.nowNs += random.nextInt(8) == 0 ? RTO_NS : 3000;
                    peer.poll();
                    peer.frames.forEach(this::observe);
                }
            }
            peer.node.engine.close();
            peer.waitFor(RTO_NS);
            assertThat(peer.node.ids().stream().sorted())
                    .as("%s completes all work once", service)
                    .isEqualTo(LongStream.range(0, posted).boxed().toList());
            peer.node.assertAtRest();
            assertThat(peer.node.engine.entity().sequenceContexts()).isZero();
            assertThat(
                            HexFormat.of()
                                    .formatHex(local, BUFFER_BYTES, local.length)
                                    .replace("5e", ""))
                    .isEmpty();
            assertThat(readOnly).containsOnly(0);
            return Stream.concat(
                            peer.node.results().stream(),
                            Stream.of(Syndrome.values())
                                    .filter(cause -> peer.node.engine.tally().of(cause) > 0))
                    .toList();
        }

        /** What the engine's own user does. */
        private void act() {
            switch (random.nextInt(24)) {
                case 0, 1, 2, 3 ->
                        jetty.postReceive(
                                posted++, regions.getFirst(), 0, random.nextInt(BUFFER_BYTES));
                case 4, 5, 6, 7, 8 -> post(ownRequests.get(random.nextInt(ownRequests.size())));
                case 9 -> peer.node.region.setResident(random.nextInt(3) > 0);
                case 10 -> {
                    if (random.nextInt(8) == 0) {
                        peer.node.engine.closeJetty(jetty);
                        jetty = peer.node.engine.createJetty(peer.node.jettySettings());
                    }
                }
                default -> {}
            }
        }

        private void post(Exchange exchange) {
            Work work = exchange.work(jetty, posted++, regions.getFirst());
            if (service.mode() != ServiceMode.UNO && !work.isWriteback()) {
                work.order = random.nextInt(service.isCompact() ? 1 : 0, 3);
                work.isFenced = random.nextInt(16) == 0;
                work.completesInOrder = random.nextBoolean();
                boolean mayBeLong =
                        work.opcode <= TaOpcode.READ
                                && (peer.isRtp() || work.opcode >= TaOpcode.WRITE);
                work.length = mayBeLong && random.nextInt(4) == 0 ? BUFFER_BYTES : work.length;
            }
            peer.post(work);
        }

        private void request() {
            String request = theirRequests.get(random.nextInt(theirRequests.size())).request();
            if (random.nextInt(12) == 0) {
                request = hex("10100000 00100400 04000004 A1A2A3A4");
            } else if (random.nextInt(3) == 0) {
                Region other = regions.get(random.nextInt(regions.size()));
                long address = other.address() + other.length() - 64 * random.nextInt(3);
                String id = hex(service.isCompact() ? "%08X" : "%06X00", other.tokenId());
                request =
                        request.replaceFirst(
                                "0{12}1040(00000100|00000001)", hex("%016X", address) + id);
            }
            send(random.nextInt(12) > 0, numbered(request));
        }

        private void longRequest() {
            if (!peer.isRtp()) {
                request();
                return;
            }
            boolean isSend = random.nextBoolean();
            String btah = numbered(isSend ? "0018000058100400" : "0318000010100400");
            for (int packet = 0; packet < 2; packet++) {
                String rest =
                        isSend
                                ? hex("00000400 %08X", 4 * packet)
                                : hex("%016X 00000100 00001001", 0x1000 + packet * MTU);
                send(packet == 1, btah + rest + "DEADBEEF" + "AB".repeat(packet == 0 ? MTU : 1));
            }
        }

        /** Gives a request a TASSN near the next, any order, and under ROT a sequence context. */
        private String numbered(String request) {
            String number =
                    hex("%04X", (tassn++ + random.nextInt(8) / 6 - random.nextInt(8) / 6) & 0xFFFF);
            if (service.isCompact()) {
                return request.substring(0, 4) + number + request.substring(8);
            }
            int flags = Integer.parseInt(request, 8, 10, 16) & 0x48 | random.nextInt(3) << 4;
            boolean isRot = service.mode() == ServiceMode.ROT;
            boolean asks =
                    isRot
                            && (peer.node.engine.entity().sequenceContexts() == 0
                                    || random.nextInt(40) == 0);
            String id = isRot && !asks ? "20000" + random.nextInt(1, 3) : "100005";
            return request.substring(0, 4)
                    + number
                    + hex("%02X", flags | (asks ? 1 : 0))
                    + id
                    + request.substring(16);
        }

        private void respond() {
            if (unanswered.isEmpty()) {
                return;
            }
            String request = unanswered.remove(random.nextInt(unanswered.size()));
            for (Exchange exchange : ownRequests) {
                String response = exchange.response();
                if (!response.isEmpty() && request.regionMatches(0, exchange.request(), 0, 2)) {
                    boolean grants =
                            !service.isCompact()
                                    && random.nextInt(4) > 0
                                    && request.charAt(9) % 2 == 1;
                    String start =
                            response.substring(0, 2)
                                    + (grants ? "080001" : "00" + request.substring(4, 8));
                    String status = random.nextInt(3) > 0 ? "00" : any(STATUSES);
                    String id =
                            hex(
                                    "1%05X",
                                    jetty.id()
                                            | (exchange.name().startsWith("Writeback")
                                                    ? 1 << 19
                                                    : 0));
                    send(
                            random.nextInt(12) > 0,
                            service.isCompact()
                                    ? start + response.substring(8)
                                    : start + status + id + response.substring(16));
                }
            }
        }

        private void acknowledge() {
            delayed.forEach(peer::injectFrame);
            delayed.clear();
            if (!peer.isRtp()) {
                peer.inject("40" + noise(16));
                return;
            }
            int psn = (newestPsn + 1 - random.nextInt(5)) & 0xFF_FFFF;
            String opcode = any(new String[] {"02", "02", "03", "05", "06", "08", "81"});
            int code = random.nextInt(5);
            String saetph =
                    hex("%02X %06X", code, (psn + random.nextInt(6)) & 0xFF_FFFF)
                            + noise(8 << code);
            String rest =
                    switch (opcode) {
                        case "03" -> noise(8);
                        case "05" -> saetph;
                        case "06" -> noise(8) + saetph;
                        case "08" -> noise(16);
                        default -> "";
                    };
            if (opcode.equals("81")) {
                peer.fake();
            } else {
                peer.inject(
                        hex(
                                        "%s 00 %06X %06X 00 %06X %s 000000",
                                        opcode,
                                        0x30405 + peer.channel,
                                        0x102 + peer.channel,
                                        psn,
                                        any(STATUSES))
                                + rest);
            }
        }

        private void send(boolean isLast, String sound) {
            byte[] body = HexFormat.of().parseHex(sound);
            for (int changes = random.nextInt(-2, 3); changes > 0; changes--) {
                change(body, 0, Math.min(body.length, 56));
            }
            int length = random.nextInt(12) == 0 ? random.nextInt(body.length + 8) : body.length;
            byte[] frame =
                    peer.nextFrame(
                            isLast,
                            HexFormat.of()
                                    .formatHex(Arrays.copyOf(body, Math.min(length, 28 + MTU))));
            if (changesLowerHeaders) {
                byte[] twin = frame.clone();
                change(twin, 4, Math.min(twin.length, Framing.transportAt(twin) + 52));
                delayed.add(Framing.sealed(twin));
            }
            if (random.nextInt(12) == 0) {
                delayed.add(frame);
                return;
            }
            peer.injectFrame(frame);
            if (peer.isRtp() && service.mode() == ServiceMode.ROL && isLast) {
                peer.fake(); // A duplicate, unless the request was refused.
            }
        }

        private void change(byte[] bytes, int from, int to) {
            int at = random.nextInt(from, to);
            if (random.nextInt(4) == 0) {
                Arrays.fill(
                        bytes,
                        at,
                        Math.min(to, at + random.nextInt(1, 9)),
                        (byte) -random.nextInt(2));
            } else {
                bytes[at] ^= (byte) (1 << random.nextInt(8));
            }
        }

        private void observe(byte[] frame) {
            String packet = Framing.packetOf(frame);
            assertThat(packet.contains(SECRET)).as("private bytes in %s", packet).isFalse();
            int headers = peer.framing.dataHeaders(0, 0, hex(UTPH)).length();
            if (peer.isRtp() && packet.charAt(1) == '1') {
                newestPsn = Integer.parseInt(packet, 18, 24, 16);
            }
            if (packet.length() >= headers + 16 && (!peer.isRtp() || packet.startsWith("81"))) {
                String start = packet.substring(headers, headers + 16);
                if (!TaOpcode.isResponse(Integer.parseInt(start, 0, 2, 16))) {
                    unanswered.add(start);
                }
            }
        }

        private String noise(int bytes) {
            byte[] noise = new byte[bytes];
            random.nextBytes(noise);
            return HexFormat.of().formatHex(noise);
        }

        private <T> T any(T[] values) {
            return values[random.nextInt(values.length)];
        }
    }
}
