package io.ubswitch.deploy;

import static io.ubswitch.deploy.Namespace.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Ipv4;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A fabric host on a raw port talks through a gateway to plain sockets on an Ethernet. */
class UboeTest {
    private static final int IP = 10;
    private static final int TRANSPORT_BYTES = 20;
    private static final String NTH = "8002 00000007";
    private static final String ACK_AND_ICRC = "02000000 01000002 00000009 00000000 00000000";

    @Test
    void packetsKeepTheirAddressesAndTheirIcrcGoodOrBad() throws Exception {
        Namespace.assumeAvailable();
        try (var lab = Lab.open()) {
            var gateway = new Namespace(lab);
            var ethernet = new Namespace(lab);
            gateway.wireTo(ethernet, 1, 1500);
            ethernet.run(
                    """
                    ip route add default via 10.0.1.1
                    ip address add fd02::2/64 dev v1 nodad
                    ip route add default via fd02::1
                    """);
            LabSwitch daemon =
                    gateway.startSwitch(
                            "sw",
                            """
                            ports:
                              - {name: host, type: raw, listen: 9000, peer: 9001}
                              - {name: out, type: uboe, device: uboe0, mtu: 1500, npi: [7]}
                            routes:
                              - {to: "fd01::5", via: host}
                              - {to: default, via: out}
                            """);
            gateway.run(
                    """
                    ip address add fd02::1/64 dev v1 nodad
                    ip route add 10.1.0.0/16 dev uboe0
                    ip route add fd01::/64 dev uboe0
                    echo 1 > /proc/sys/net/ipv4/ip_forward
                    echo 1 > /proc/sys/net/ipv6/conf/all/forwarding
                    """);
            byte[] out = ipv4(4792, 0);
            byte[] in = ipv6();
            byte[] cna = frame(Cfg.CNA24, "000101 000202 0000 00 02" + ACK_AND_ICRC);

            Child receiver = UdpPeer.start(ethernet, "10.0.1.2:4792", "", List.of());
            List<byte[]> outward = List.of(cna, ipv4(53, 0), ipv4(4792, 1453), out, damaged(out));
            Child host = UdpPeer.start(gateway, "9001", "9000", outward);
            List<byte[]> inward = List.of(transport(in), transport(damaged(in)));
            UdpPeer.start(ethernet, "[fd02::2]:49153", "[fd01::5]:4792", inward);

            assertThat(UdpPeer.awaitLines(receiver, 2))
                    .containsExactly(seenFromEthernet(out), seenFromEthernet(damaged(out)));
            assertThat(UdpPeer.awaitLines(host, 2))
                    .map(line -> HexFormat.of().parseHex(line.split(" ", -1)[2]))
                    .allSatisfy(frame -> assertThat(frame[IP - 1]).as("NPI").isEqualTo((byte) 7))
                    .map(frame -> new Icrc().isValid(MemorySegment.ofArray(frame), 0, frame.length))
                    .containsExactly(true, false);
            Namespace.awaitBalance(daemon);
            assertThat(status(daemon, "out").txFrames()).isEqualTo(2);
            assertThat(status(daemon, "out").drops())
                    .containsEntry("not_ip", 1L)
                    .containsEntry("too_large", 1L)
                    .hasEntrySatisfying("not_ub", count -> assertThat(count).isPositive());
        }
    }

    private static String seenFromEthernet(byte[] frame) {
        return "10.1.0.5 49152 " + HexFormat.of().formatHex(transport(frame));
    }

    private static byte[] ipv4(int port, int extraBytes) {
        String ip = "4500%04x 12344000 40110000 0a010005 0a000102".formatted(48 + extraBytes);
        String udp = "c000%04x %04x0000".formatted(port, 28 + extraBytes);
        byte[] frame = frame(Cfg.IPV4, NTH + ip + udp + ACK_AND_ICRC + "00".repeat(extraBytes));
        Ipv4.seal(MemorySegment.ofArray(frame), IP);
        return frame;
    }

    /** What the sender on the Ethernet expects its kernel to put around the datagram. */
    private static byte[] ipv6() {
        String addresses = "fd02%028x fd01%028x".formatted(2, 5);
        return frame(
                Cfg.IPV6,
                NTH + "60000000 001c1140" + addresses + "c00112b8 001c0000" + ACK_AND_ICRC);
    }

    private static byte[] frame(int cfg, String payload) {
        byte[] bytes = HexFormat.of().parseHex("00000000" + payload.replace(" ", ""));
        var frame = MemorySegment.ofArray(bytes);
        Lph.write(frame, 0, 0, cfg, 0, Plength.encode(bytes.length - Lph.LENGTH));
        new Icrc().seal(frame, 0, bytes.length);
        return bytes;
    }

    private static byte[] damaged(byte[] frame) {
        byte[] copy = frame.clone();
        copy[copy.length - 2 * Icrc.LENGTH] ^= 1;
        return copy;
    }

    private static byte[] transport(byte[] frame) {
        return Arrays.copyOfRange(frame, frame.length - TRANSPORT_BYTES, frame.length);
    }
}
