package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.policy.Partitions;
import io.ubswitch.forwarding.route.Prefix;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a single frame goes, what changes in it, and why it is dropped. */
class ClassificationTest {
    private static final String NTH_AND_ACK =
            "000101" + "000202" + "80025A32" + "02000000010000020000000900000000" + "61C96B7B";

    private final Bench bench = new Bench();
    private final Host a = bench.rawHost();
    private final Host b = bench.rawHost();
    private final Host c = bench.rawHost();

    @AfterEach
    void everyFrameIsAccountedFor() {
        bench.assertAtRest();
    }

    @Test
    void forwardsAFrameUnchangedButForItsHopFields() {
        bench.start();
        a.sendDatagram(HexFormat.of().parseHex("FC67802D" + NTH_AND_ACK));
        bench.run(MS);

        assertThat(b.received).containsExactly(HexFormat.of().parseHex("0067802D" + NTH_AND_ACK));
        assertThat(a.port().counters().get(PortCounter.RX_BYTES)).isEqualTo(34);
        assertThat(b.port().counters().get(PortCounter.TX_BYTES)).isEqualTo(34);
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 9})
    void looksUpAShortCnaAsTheLongOneOfTheSameValue(int cfg) {
        bench.start();
        forward(frame().to16(cfg, c.cna()));

        assertThat(c.received).containsExactly(frame().to16(cfg, c.cna()));
    }

    @Test
    void prefersTheLongestPrefixAndThenTheDefault() {
        bench.start();
        bench.route(Prefix.cna(0x000200, 16), c);
        bench.route(Prefix.DEFAULT, a);
        forward(frame().to(b.cna()), frame().to(0x0002FF), frame().to(0x000300));

        assertThat(b.received).containsExactly(frame().to(b.cna()));
        assertThat(c.received).containsExactly(frame().to(0x0002FF));
        assertThat(a.received).containsExactly(frame().to(0x000300));
    }

    @Test
    void routesIpAndCountsTheHop() {
        bench.start();
        bench.route(Prefix.ipv4(0x0A01_0000, 16), b);
        bench.route(new Prefix(Prefix.Family.IPV6, 0xFD00L << 48, 1L << 63, 65), c);
        forward(frame().to("10.1.2.3"), frame().to("fd00::8000:0:0:1"), frame().to("fd00::1"));

        assertThat(b.received).containsExactly(frame().hops(63).to("10.1.2.3"));
        assertThat(c.received).containsExactly(frame().hops(63).to("fd00::8000:0:0:1"));
        assertThat(a.drops()).isEqualTo(Map.of(DropReason.NO_ROUTE, 1L));
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.1, 0", "10.0.0.1, 1", "fd00::1, 0", "fd00::1, 1"})
    void dropsAnIpFrameThatHasNoHopsLeft(String address, int hops) {
        bench.start();
        bench.route(Prefix.DEFAULT, b);
        forward(frame().hops(hops).to(address));

        assertThat(a.drops()).isEqualTo(Map.of(DropReason.TTL_EXPIRED, 1L));
    }

    @Test
    void filtersPartitionsOnTheWayInAndOut() {
        a.partitions = Partitions.holding(List.of(7, 1));
        b.partitions = Partitions.holding(List.of(7, 9));
        bench.start();
        bench.route(Prefix.DEFAULT, b);
        int lowPrivilege = 1 << 24;
        forward(
                frame().npi(9).to("10.0.0.1"),
                frame().npi(1).to("fd00::1"),
                frame().npi(7).to("10.0.0.1"),
                frame().npi(lowPrivilege | 7).to("fd00::1"),
                frame().to(b.cna()));

        assertThat(a.drops()).isEqualTo(Map.of(DropReason.NPI_DENIED, 1L));
        assertThat(b.drops()).isEqualTo(Map.of(DropReason.NPI_DENIED, 1L));
        assertThat(b.received)
                .containsExactly(
                        frame().npi(7).hops(63).to("10.0.0.1"),
                        frame().npi(lowPrivilege | 7).hops(63).to("fd00::1"),
                        frame().to(b.cna()));
    }

    @Test
    void keepsWhatIsAddressedToTheSwitchOrToANeighbour() {
        bench.start();
        bench.route(Prefix.DEFAULT, b);
        forward(frame().to(Bench.OWN_CNA), frame().to16(6, Bench.OWN_CNA), frame().blank(5));

        assertThat(a.port().counters().get(PortCounter.LOCAL_FRAMES)).isEqualTo(3);
        assertThat(b.received).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 8, 10, 11, 12, 13, 14, 15})
    void dropsAReservedCfg(int cfg) {
        bench.start();
        bench.route(Prefix.DEFAULT, b);
        forward(frame().blank(cfg));

        assertThat(a.drops()).isEqualTo(Map.of(DropReason.RESERVED_CFG, 1L));
    }

    @ParameterizedTest
    @CsvSource({"7, 13", "6, 11", "9, 11", "3, 29", "4, 49", "3, 80", "4, 80"})
    void dropsAFrameWithoutAWholeNetworkHeader(int cfg, int length) {
        bench.start();
        bench.route(Prefix.DEFAULT, b);
        forward(frame().length(length).blank(cfg));

        assertThat(a.drops()).isEqualTo(Map.of(DropReason.MALFORMED, 1L));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 79, 81, 65_000})
    void countsADatagramOfTheWrongLengthAsAMalformedFrame(int length) {
        bench.start();
        a.sendDatagram(Arrays.copyOf(frame().to(b.cna()), length));
        bench.run(MS);

        assertThat(a.port().counters().get(PortCounter.RX_FRAMES)).isEqualTo(1);
        assertThat(a.drops()).isEqualTo(Map.of(DropReason.MALFORMED, 1L));
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void survivesFramesWithRandomHeaders(long seed) {
        bench.random.setSeed(seed);
        a.partitions = Partitions.holding(List.of(1));
        b.queues = Bench.paced(100_000_000);
        bench.start();
        bench.route(Prefix.DEFAULT, b, c);
        for (int count = 0; count < 20_000; count++) {
            int length = bench.random.nextInt(5, 90);
            byte[] bytes = new byte[length];
            bench.random.nextBytes(bytes);
            Frames header = frame().length(length).rt(count & 3).lane(bench.random.nextInt(16));
            System.arraycopy(header.blank(bench.random.nextInt(16)), 0, bytes, 0, 4);
            a.send(bytes);
        }
        bench.run(100 * MS);

        assertThat(a.port().counters().get(PortCounter.RX_FRAMES)).isEqualTo(20_000);
        assertThat(b.received).isNotEmpty();
    }

    private void forward(byte[]... frames) {
        Arrays.stream(frames).forEach(a::send);
        bench.run(MS);
    }
}
