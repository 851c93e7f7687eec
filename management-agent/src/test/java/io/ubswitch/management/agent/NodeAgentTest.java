package io.ubswitch.management.agent;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.link.Neighbour;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Bytes;
import io.ubswitch.management.message.ConfigMessage;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.IpNetworks;
import io.ubswitch.management.message.PortInfo;
import io.ubswitch.management.message.PortReport;
import io.ubswitch.management.message.ReadyNotice;
import io.ubswitch.management.message.Register;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.ScanPdu;
import io.ubswitch.management.message.Vendor;
import io.ubswitch.management.message.Way;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A switch of three ports: 0 is trusted, 1 leads to a switch, and 2 to a host that is not trusted.
 */
class NodeAgentTest {
    private static final Guid SELF = new Guid(0xFFFE_0000_0300_0000L, 0x1111_1111_2222_2222L);
    private static final Guid NEXT = new Guid(0xFFFE_0000_0300_0000L, 5);
    private static final Guid HOST = Guid.ofEndpoint(0x202);

    private static final String OWN_GUID = "22222222 11111111 03000000 fffe0000";
    private static final String NEXT_GUID = "00000005 00000000 03000000 fffe0000";
    private static final String HOST_GUID = "00000202 00000000 01000000 fffe0000";
    private static final String NO_GUID = "00000000 00000000 00000000 00000000";

    /** NTH16 with NLP 1, the UPIH and its padding; with Mgmt, and without. */
    private static final String FROM_MANAGER = "0000 0000 0000 00 09 7fff 0000";

    private static final String FROM_NODE = "0000 0000 0000 00 01 7fff 0000";

    /** One hop: out by the manager's port 4, and back by this switch's port 0. */
    private static final String REQUEST = FROM_MANAGER + "0011 01 00 04000000 00000000";

    private static final String REPLY =
            "port 0 lane 15: " + bare(FROM_NODE + "0001 01 00 00000000");
    private static final String VENDOR = "00000000 fffe0000 01";

    private final Node node = new Node();
    private NodeAgent agent = new NodeAgent(node, Addresses.NONE, _ -> {});
    private long nowNs;

    @Test
    void aTopologyQueryIsAnsweredWithTheMandatoryTlvs() {
        node.ports[1] = node.up(1, NEXT.onPort(7), true, true, 1);
        assertThat(receive(0, REQUEST + "01 00 01 00 09 06 1234" + NO_GUID))
                .containsExactly(
                        REPLY
                                + bare(
                                        "01 00 00 00 09 21 1234"
                                                + OWN_GUID
                                                + "00 04 01 00"
                                                + "01 08 0003 0003 0000"
                                                + "02 1c 01 00 0000 0000 00000000"
                                                + NO_GUID
                                                + "02 1c 01 00 0001 0007 00000000"
                                                + NEXT_GUID
                                                + "80 04 8001"
                                                + "02 1c 01 00 0002 0000 00000000"
                                                + HOST_GUID
                                                + "04 08 22 00 0000 0003"));
    }

    @Test
    void aCnaThatWasSetIsReadBack() {
        assertThat(
                        receive(
                                0,
                                REQUEST
                                        + "01 01 02 00 00 08 0001"
                                        + OWN_GUID
                                        + "0000 0000 00 123456"))
                .containsExactly(REPLY + bare("01 01 00 00 00 06 0001" + OWN_GUID));
        assertThat(node.addresses.cna()).isEqualTo(0x123456);
        assertThat(receive(0, REQUEST + "01 02 02 00 00 07 0002" + OWN_GUID + "0000 0000"))
                .containsExactly(REPLY + bare("01 02 00 00 00 07 0002" + OWN_GUID + "00 123456"));
    }

    @Test
    void aConfiguredCnaStays() {
        agent.configureCna(0x100);
        assertThat(
                        receive(
                                0,
                                REQUEST
                                        + "01 01 02 00 00 08 0001"
                                        + OWN_GUID
                                        + "0000 0000 00 123456"))
                .containsExactly(REPLY + bare("01 01 00 21 00 06 0001" + OWN_GUID));
        assertThat(node.addresses.cna()).isEqualTo(0x100);
    }

    @ParameterizedTest
    @CsvSource({
        "01 00 01 01 00 06 0001, '', 01 00 00 26", // a slice that is not there
        "01 07 01 00 00 06 0001, '', 01 07 00 03", // a reserved command
        "01 01 02 00 00 07 0001, 00000000, 01 01 00 04", // half a CNA
        "01 80 01 00 00 07 0001, 04000010, 01 80 00 04", // a PDU that is missing
    })
    void aBadRequestGetsItsStatus(String head, String body, String replyHead) {
        assertThat(receive(0, REQUEST + head + OWN_GUID + body))
                .containsExactly(REPLY + bare(replyHead + "00 06 0001" + OWN_GUID));
    }

    @Test
    void aRequestForAnotherNodeOrFromNoManagerIsRefused() {
        assertThat(receive(0, REQUEST + "01 00 01 00 00 06 0001" + NEXT_GUID))
                .containsExactly(REPLY + bare("01 00 00 02 00 06 0001" + OWN_GUID));
        assertThat(
                        receive(
                                0,
                                REQUEST.replace(FROM_MANAGER, FROM_NODE)
                                        + "01 00 01 00 00 06 0001"
                                        + OWN_GUID))
                .containsExactly(REPLY + bare("01 00 00 01 00 06 0001" + OWN_GUID));
    }

    @ParameterizedTest
    @CsvSource({
        "0010 02 0%d 41000000 70000000", // 4 bits to a port
        "0011 02 0%d 04010000 07000000",
        "0012 02 0%d 00040001 00070000"
    })
    void aRelayChangesOnlyStepAndTheIcrc(String scanHeader) {
        String pdu = "01 00 01 00 00 06 0001" + NEXT_GUID;
        assertThat(receive(0, FROM_MANAGER + scanHeader.formatted(0) + pdu))
                .containsExactly(
                        "port 1 lane 15: " + bare(FROM_MANAGER + scanHeader.formatted(1) + pdu));
    }

    @Test
    void anUntrustedPortLetsInOnlyItsNeighboursOwnAnswers() {
        String answer = FROM_NODE + "0001 02 0%d 00000000 01 00 00 00 00 06 0001";
        assertThat(receive(2, answer.formatted(0) + HOST_GUID))
                .containsExactly("port 0 lane 15: " + bare(answer.formatted(1) + HOST_GUID));
        assertThat(receive(2, answer.formatted(0) + NEXT_GUID)).isEmpty();
        assertThat(receive(2, REQUEST + "01 00 01 00 00 06 0001" + NO_GUID)).isEmpty();
    }

    @Test
    void registersAreWrittenAndReadByCnaAndEventsGoToTheManagersCna() {
        agent.configureCna(0x100);
        String request = "0001 0100 0000 00 08 02 7fff 00001 00100 1010002a 80100000";
        String reply =
                "port 0 lane 0: "
                        + bare("0100 0001 0000 00 00 02 7fff 00100 00001 1010002a 80100000");
        String zeros = "00000000 00000000 00000000";
        assertThat(receive(0, request + "14000010 0000 00 30 0000001f 00000000 ffff0007"))
                .containsExactly(reply + bare("15000010 00000000" + zeros));
        assertThat(node.addresses.upi()).isEqualTo(7);
        assertThat(receive(0, request + "04000010 0000 00 f0 0000000f 00000000 00000000"))
                .containsExactly(reply + bare("05000010 11111111" + zeros));
        assertThat(receive(0, request + "14000010 0000 00 f0 00000012 00000000 00000101"))
                .containsExactly(reply + bare("15260000"));
        assertThat(receive(0, request + "78000008 80 01 0000 0002 0000"))
                .containsExactly(
                        reply + bare("7900001c 02 1c 01 00 0002 0000 00000000" + HOST_GUID));
        assertThat(receive(2, request + "14000010 0000 00 f0 0000001f 00000000 00000009"))
                .isEmpty();

        receive(0, request + "14000010 0000 00 f0 00000026 00000000 00000001");
        assertThat(change(1, ManagedNode.Port.absent(1)))
                .containsExactly(
                        "port 0 lane 0: "
                                + bare(
                                        "0100 0001 0000 00 00 02 7fff 00100 00000 10100004 80100000"
                                                + "12000008 00 000100 0000 0001"));
    }

    @Test
    void linkEventsFollowTheClaimBack() {
        vendor("02 0000", "0102030405060708 00001b58 016d0000");
        assertThat(change(1, ManagedNode.Port.absent(1)))
                .containsExactly(
                        REPLY
                                + bare(
                                        "01 80 01 00 09 09 0004"
                                                + OWN_GUID
                                                + "12000008 00000000 00000001"));
        assertThat(change(1, node.up(1, NEXT.onPort(7), true, false, 2)))
                .containsExactly(
                        REPLY
                                + bare(
                                        "01 80 01 00 09 09 0005"
                                                + OWN_GUID
                                                + "02000008 00000000 00000001"));
    }

    @Test
    void onlyALongSilenceIsReported() {
        vendor("02 0000", "0102030405060708 00001b58 016d0000");
        var quiet = new ManagedNode.Port(node.ports[1].info().with(false, true), true, 16, 1);
        assertThat(change(1, quiet)).isEmpty();
        nowNs = agent.poll(nowNs);
        assertThat(nowNs).isEqualTo(250_000_000);
        assertThat(change(1, quiet))
                .singleElement()
                .asString()
                .endsWith(bare("12000008 00000000 00000001"));
    }

    @Test
    void routesAreWrittenReadAndDescribed() {
        String routes = "001000 02 0000 0001 0002 0003  001001 ff  001002 01 0002 0001";
        assertThat(vendor("04 0000", routes)).isEmpty();
        assertThat(node.routes)
                .containsOnlyKeys(0x1000, 0x1001, 0x1002)
                .containsEntry(0x1001, List.of(new Way(0, 1), new Way(2, 3)));
        assertThat(vendor("05 0000", "00000000")).isEqualTo(bare(routes));
        assertThat(vendor("06 0000", "00000fff 00001002"))
                .isEqualTo(bare("000fff 00 001002 01 0002 0001"));

        vendor("04 0000", "001000 00 001001 00");
        vendor("09 0000", "01 06 0000");
        vendor("03 0000", "0b000000 fd010000 00000000 00000000 00000000");
        vendor("02 0000", "0102030405060708 00001b58 016d0000");
        nowNs = 1_000_000_000;
        assertThat(vendor("01 0000", ""))
                .isEqualTo(
                        bare(
                                "00 10 0000 00000000 0b000000 fd010000 00000000 00000000"
                                    + " 0000000078d8b000f6337d66 01 06 0102030405060708 00001770"
                                    + " 016d 027377 00"));
        assertThat(vendor("08 0000", "00000002"))
                .isEqualTo(bare("0002 0081 0000000000000003 0000000000000001 027032 00"));
    }

    @Test
    @Tag("long")
    void past1048576RoutesANewOneIsRefusedUntilAnotherGoes() {
        int perPage = 128;
        for (int first = 1; first <= 1_048_576; first += perPage) {
            var page = new StringBuilder("%06x 01 0000 0001".formatted(first));
            for (int cna = first + 1; cna < first + perPage; cna++) {
                page.append(HexFormat.of().toHexDigits(cna << 8 | 0xFF));
            }
            vendor("04 0000", page.toString());
        }
        String oneMore = "100001 01 0000 0001";

        assertThat(receive(0, vendorRequest("04 0000", oneMore)))
                .containsExactly(REPLY + bare("01 80 00 20 09 07 0001" + OWN_GUID + "f7200000"));
        assertThat(node.routes.size()).isEqualTo(1_048_576);

        vendor("04 0000", "000001 01 0002 0001 000002 00");
        vendor("04 0000", oneMore);
        assertThat(node.routes.get(0x100001)).containsExactly(new Way(0, 1));
    }

    @Test
    void aPageWithABadRouteChangesNothing() {
        String page = "001000 01 0000 0001 001001 01 0003 0001";
        assertThat(
                        receive(
                                0,
                                REQUEST
                                        + "01 80 01 00 09 0e 0001"
                                        + OWN_GUID
                                        + "f600001c"
                                        + VENDOR
                                        + "04 0000"
                                        + page))
                .containsExactly(REPLY + bare("01 80 00 26 09 07 0001" + OWN_GUID + "f7260000"));
        assertThat(node.routes).isEmpty();
    }

    @Test
    void aVendorMessageOfAnotherVersionIsRefused() {
        assertThat(
                        receive(
                                0,
                                REQUEST
                                        + "01 80 01 00 09 0a 0001"
                                        + OWN_GUID
                                        + "f600000c 00000000 fffe0000 02 01 0000"))
                .containsExactly(REPLY + bare("01 80 00 03 09 07 0001" + OWN_GUID + "f7030000"));
    }

    @Test
    void aPortIsHeldBackUntilItsSwitchIsReadyAndForgottenIfItLeadsElsewhere() {
        vendor("04 0000", "001000 02 0000 0001 0001 0001");
        assertThat(node.routes.get(0x1000)).containsExactly(new Way(0, 1));
        MemorySegment notice = ReadyNotice.toFrame(NEXT, SELF);
        assertThat(hex(notice.asSlice(Lph.LENGTH))).matches("0111[0-9a-f]{64}0100");
        agent.onFrame(1, notice, nowNs);
        assertThat(node.routes.get(0x1000)).containsExactly(new Way(0, 1), new Way(1, 1));
        change(1, node.up(1, NEXT.onPort(7), true, false, 2));
        assertThat(node.routes.get(0x1000)).containsExactly(new Way(0, 1));
        change(1, node.up(1, HOST.onPort(1), true, false, 3));
        assertThat(vendor("05 0000", "00000000")).isEqualTo(bare("001000 01 0000 0001"));
    }

    @Test
    void anEndpointTakesItsAddressesAtTheStartAndThenKeepsThem() {
        node.guid = Guid.ofEndpoint("h");
        List<ScanPacket> replies = new ArrayList<>();
        agent = new NodeAgent(node, Addresses.NONE, replies::add);
        ScanPdu start = ScanPdu.carrying(node.guid, Vendor.START.request(Bytes.NONE));
        ScanPdu upi = ScanPdu.carrying(node.guid, ConfigMessage.write(Register.UPI, 3));
        for (ScanPdu request :
                List.of(ScanPdu.setCna(node.guid, 8), start, upi, ScanPdu.setCna(node.guid, 9))) {
            agent.submit(ScanPacket.request(List.of(), List.of(), request), 0);
        }
        assertThat(node.addresses).isEqualTo(Addresses.NONE);
        for (ScanPdu request : List.of(start, ScanPdu.setCna(node.guid, 10))) {
            agent.submit(ScanPacket.request(List.of(), List.of(), request), 0);
        }
        assertThat(node.addresses).isEqualTo(new Addresses(9, 3, IpNetworks.DEFAULT));
        assertThat(replies)
                .map(reply -> reply.pdu().operand())
                .containsExactly(0, 0x26, 0, 0, 0, 0x21);
    }

    @Test
    void noDamagedRequestThrows() {
        var random = new Random(1);
        int answered = 0;
        for (int i = 0; i < 5000; i++) {
            byte[] content = new byte[4 * random.nextInt(8)];
            for (int at = 0; at < content.length; at++) {
                content[at] = (byte) (random.nextBoolean() ? random.nextInt(3) : random.nextInt());
            }
            String request =
                    vendorRequest(
                            "0%d 0000".formatted(1 + i % 9), HexFormat.of().formatHex(content));
            byte[] bytes = HexFormat.of().parseHex(bare(request));
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            answered += receive(0, HexFormat.of().formatHex(bytes)).isEmpty() ? 0 : 1;
        }
        assertThat(answered).isGreaterThan(2500);
    }

    /** Returns the content of the reply, which must be a success. */
    private String vendor(String kind, String content) {
        String reply = receive(0, vendorRequest(kind, content)).getLast();
        String head = bare(VENDOR + kind);
        assertThat(reply).startsWith(REPLY + "01800000").contains(head);
        return reply.substring(reply.indexOf(head, reply.indexOf("f700")) + head.length());
    }

    private static String vendorRequest(String kind, String content) {
        int bytes = 12 + bare(content).length() / 2;
        return REQUEST
                + "01 80 01 00 09 %02x 0001".formatted(7 + bytes / 4)
                + OWN_GUID
                + "f600%04x".formatted(bytes)
                + VENDOR
                + kind
                + content;
    }

    private List<String> change(int port, ManagedNode.Port state) {
        node.sent.clear();
        node.ports[port] = state;
        agent.poll(nowNs);
        return node.sent;
    }

    /** The hex runs from the NTH to just before the ICRC, here and in what is returned. */
    private List<String> receive(int port, String hex) {
        var frame =
                MemorySegment.ofArray(HexFormat.of().parseHex(bare("00000000" + hex + "00000000")));
        int length = (int) frame.byteSize();
        Lph.write(frame, 0, 15, Cfg.CNA16, 0, Plength.encode(length - Lph.LENGTH));
        new Icrc().seal(frame, 0, length);
        node.sent.clear();
        agent.onFrame(port, frame, nowNs);
        return node.sent;
    }

    private static String bare(String hex) {
        return hex.replace(" ", "");
    }

    private static String hex(MemorySegment bytes) {
        return HexFormat.of().formatHex(bytes.toArray(JAVA_BYTE));
    }

    private static final class Node implements ManagedNode {
        final Port[] ports = {
            up(0, Neighbour.UNKNOWN, true, false, 1),
            up(1, NEXT.onPort(7), true, false, 1),
            up(2, HOST.onPort(0), false, false, 1)
        };
        final List<String> sent = new ArrayList<>();
        final Map<Integer, List<Way>> routes = new HashMap<>();
        Guid guid = SELF;
        Addresses addresses = Addresses.NONE;

        Port up(int number, Neighbour peer, boolean isTrusted, boolean isDraining, long session) {
            return new Port(
                    new PortInfo(number, true, peer, false, isDraining, false),
                    isTrusted,
                    16,
                    session);
        }

        @Override
        public Guid guid() {
            return guid;
        }

        @Override
        public String name() {
            return "sw";
        }

        @Override
        public int portCount() {
            return ports.length;
        }

        @Override
        public Port port(int number) {
            return number < ports.length ? ports[number] : Port.absent(number);
        }

        @Override
        public PortReport report(int number) {
            return new PortReport(
                    number,
                    "p" + number,
                    Map.of(PortReport.Count.RX_FRAMES, 3L, PortReport.Count.SESSIONS, 1L));
        }

        @Override
        public void send(int port, MemorySegment frame) {
            int length = (int) frame.byteSize();
            assertThat(Lph.frameLength(frame, 0)).isEqualTo(length);
            if (Lph.cfg(frame, 0) == Cfg.CNA16) {
                assertThat(new Icrc().isValid(frame, 0, length)).isTrue();
                String bytes = hex(frame.asSlice(Lph.LENGTH, length - Lph.LENGTH - Icrc.LENGTH));
                sent.add("port %d lane %d: %s".formatted(port, Lph.vl(frame, 0), bytes));
            }
        }

        @Override
        public void useAddresses(Addresses given) {
            addresses = given;
        }

        @Override
        public void useRoutes(Map<Integer, List<Way>> changes) {
            routes.putAll(changes);
        }

        @Override
        public void useUpPorts(BitSet upPorts) {}

        @Override
        public List<Way> lookUp(int cna) {
            return routes.getOrDefault(cna, List.of());
        }
    }
}
