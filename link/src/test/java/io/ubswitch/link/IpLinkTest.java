package io.ubswitch.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Ipv4;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IpLinkTest implements LinkListener, DatagramSink {
    private static final int IP = IpLink.HEADER_BYTES;
    private static final int LOW_7 = 0x100_0007;
    private static final long SECOND = 1_000_000_000;

    /** DSCP 46 and ECT(0), to UDP port 4792, with four bytes for an ICRC. */
    private static final String IPV4 =
            "45ba0020"
                    + "00004000"
                    + "4011260f"
                    + "0a010001"
                    + "0a010002"
                    + "c00012b8000c0000"
                    + "00000000";

    private static final String IPV6 =
            "6ba12345000c1140" + "fd%030xfd%030x".formatted(1, 2) + "c00012b8000c000000000000";

    private final List<String> events = new ArrayList<>();
    private @Nullable DownCause outage;
    private long failedDatagrams;
    private long failedBytes;
    private final IpLink tun = link(false, IpLink.MAX_PACKET_BYTES);
    private final IpLink uboe = link(true, 32);

    @Test
    void aPacketGainsItsHeadersWithEcnAsFecn() {
        receive(tun, IPV4);
        receive(tun, IPV6);
        receive(tun, IPV4.replace("45ba", "45b8"));

        assertThat(events)
                .containsExactly(
                        "00038041" + "800201000007" + IPV4,
                        "00048061" + "800201000007" + IPV6,
                        "00038041" + "800001000007" + IPV4.replace("45ba", "45b8"));
    }

    @ParameterizedTest
    @CsvSource({
        "8002, ba, 260f",
        "8001, b9, 2610",
        "9003, bb, 260e",
        "4ff3, bb, 260e",
        "8000, b8, 2611",
        "0603, ba, 260f"
    })
    void fecnBecomesEcnOnTheWayOut(String cci, String trafficClass, String checksum) {
        send(tun, bytes("00038041" + cci + "00000001" + IPV4));
        send(tun, bytes("00048061" + cci + "00000001" + IPV6));

        assertThat(events)
                .containsExactly(
                        IPV4.replace("45ba", "45" + trafficClass).replace("260f", checksum),
                        IPV6.replace("6ba", "6" + trafficClass));
    }

    @Test
    void aMarkLeavesEachChecksumAsGoodOrBadAsItWas() {
        var random = new Random(1);
        var icrc = new Icrc();
        for (int round = 0; round < 20_000; round++) {
            var frame = bytes("00038041800" + random.nextInt(4) + "00000001" + IPV4);
            int length = (int) frame.byteSize();
            Ipv4.setTos(frame, IP, random.nextInt(256));
            Ipv4.setIdentification(frame, IP, random.nextInt(1 << 16));
            Ipv4.seal(frame, IP);
            icrc.seal(frame, 0, length);
            boolean isGood = random.nextBoolean();
            Ipv4.setSource(frame, IP, Ipv4.source(frame, IP) ^ (isGood ? 0 : 1));

            uboe.send(frame, 0, length);

            int checksum = Ipv4.checksum(frame, IP);
            Ipv4.seal(frame, IP);
            assertThat(checksum == Ipv4.checksum(frame, IP)).isEqualTo(isGood);
            assertThat(icrc.isValid(frame, 0, length)).isEqualTo(isGood);
        }
    }

    @Test
    void whatDoesNotFitIsNamedOnTheWayIn() {
        receive(tun, "");
        receive(tun, IPV4 + "00");
        receive(tun, IPV4.replace("45ba", "4fba"));
        receive(tun, IPV6.replace("6ba", "5ba"));
        receive(tun, "00".repeat(IpLink.MAX_PACKET_BYTES + 1));
        receive(uboe, IPV4.replace("12b8", "0035"));
        receive(uboe, IPV4.replace("00004000", "00002000"));
        receive(uboe, IPV6.replace("1140", "0640"));

        assertThat(String.join(" ", events))
                .isEqualTo(
                        "malformed malformed malformed malformed TOO_LARGE NOT_UB NOT_UB NOT_UB");
    }

    @Test
    void whatDoesNotFitIsNamedOnTheWayOut() {
        String ipv4 = "00038041800200000001";

        assertThat(misfit(uboe, ipv4 + IPV4)).isNull();
        assertThat(misfit(tun, ipv4 + IPV4.replace("12b8", "0035"))).isNull();
        assertThat(misfit(uboe, ipv4 + IPV4.replace("12b8", "0035"))).isEqualTo(Misfit.NOT_UB);
        assertThat(misfit(uboe, "00048061800200000001" + IPV6)).isEqualTo(Misfit.TOO_LARGE);
        assertThat(misfit(tun, "00078041800200000001" + IPV4)).isEqualTo(Misfit.NOT_IP);
        assertThat(misfit(tun, ipv4 + IPV4 + "00")).isEqualTo(Misfit.NOT_IP);
        assertThat(misfit(tun, "0003000100")).isEqualTo(Misfit.NOT_IP);
    }

    @Test
    void theLinkFollowsItsDevice() {
        tun.flush(0);
        outage = DownCause.DEVICE_DOWN;
        failedDatagrams = 2;
        failedBytes = 64;
        tun.flush(1);
        outage = null;
        tun.flush(2);
        outage = DownCause.DEVICE_DOWN;
        tun.flush(tun.nextDeadlineNs());
        outage = DownCause.DEVICE_DELETED;
        tun.flush(SECOND);

        assertThat(events)
                .containsExactly(
                        "lost 2 of 84 bytes", "DEVICE_DOWN", "up", "DEVICE_DOWN", "DEVICE_DELETED");
        assertThat(tun.nextDeadlineNs()).isEqualTo(Link.NO_DEADLINE);
    }

    private IpLink link(boolean isUbOnly, int maxSentBytes) {
        var settings = new IpLink.Settings(LOW_7, isUbOnly, maxSentBytes);
        return new IpLink(settings, () -> outage, this, this, Arena.ofAuto());
    }

    private static void receive(Link link, String packet) {
        link.onDatagram(bytes("ff".repeat(IP) + packet), IP, packet.length() / 2);
    }

    private static void send(Link link, MemorySegment frame) {
        link.send(frame, 0, (int) frame.byteSize());
    }

    private static @Nullable Misfit misfit(Link link, String frame) {
        return link.misfit(bytes(frame), 0, frame.length() / 2);
    }

    private static MemorySegment bytes(String hex) {
        return MemorySegment.ofArray(HexFormat.of().parseHex(hex));
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        events.add(HexFormat.of().formatHex(buffer.asSlice(offset, length).toArray(JAVA_BYTE)));
    }

    @Override
    public void flush() {}

    @Override
    public long failedDatagrams() {
        return failedDatagrams;
    }

    @Override
    public long failedBytes() {
        return failedBytes;
    }

    @Override
    public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
        assertThat(Lph.frameLength(buffer, offset)).isEqualTo(length);
        send(buffer, offset, length);
    }

    @Override
    public void onMalformedDatagram(int length) {
        events.add("malformed");
    }

    @Override
    public void onMisfit(int length, Misfit misfit) {
        events.add(misfit.name());
    }

    @Override
    public void onFramesLost(int frames, long bytes) {
        events.add("lost %d of %d bytes".formatted(frames, bytes));
    }

    @Override
    public void onUp() {
        events.add("up");
    }

    @Override
    public void onDown(DownCause cause) {
        events.add(cause.name());
    }
}
