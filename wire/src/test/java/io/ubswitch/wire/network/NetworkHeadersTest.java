package io.ubswitch.wire.network;

import static io.ubswitch.wire.Hex.bytes;
import static io.ubswitch.wire.Hex.plain;
import static io.ubswitch.wire.Hex.written;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.Hex;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkHeadersTest {
    private static final String FOUR_WORDS =
            "0000000000000001 0000000000000002 0000000000000003 0000000000000004";

    @Test
    void wholeHeaders() {
        assertThat(written(10, b -> Nth24.write(b, 0, 0x101, 0x202, 0x8002, 0x5A, 3, 2)))
                .isEqualTo(plain("000101 000202 8002 5a 32"));
        assertThat(written(8, b -> Nth16.write(b, 0, 0x8102, 0x8304, 0x8002, 0x5A, 3, 1)))
                .isEqualTo(plain("8102 8304 8002 5a 31"));
        assertThat(written(6, b -> NthIp.write(b, 0, 0x8002, 0x1000007)))
                .isEqualTo(plain("8002 01 000007"));
    }

    @Test
    void aValueTooWideForItsFieldDoesNotSpill() {
        MemorySegment nth = bytes("00".repeat(10));
        Nth24.setDcna(nth, 0, -1);
        Nth24.setNlp(nth, 0, -1);

        assertThat(Hex.of(nth)).isEqualTo(plain("000000 ffffff 0000 00 07"));
        assertThat(written(10, b -> Nth24.write(b, 0, 0, -1, 0, 0, 0, -1))).isEqualTo(Hex.of(nth));
    }

    @Test
    void npiIsAPermissionBitAndAnId() {
        MemorySegment nth = bytes("00".repeat(6));
        NthIp.setNpiPermission(nth, 0, 1);
        NthIp.setNpiId(nth, 0, 0x800007);

        assertThat(Hex.of(nth)).isEqualTo(plain("0000 01 800007"));
        assertThat(NthIp.npiPermission(nth, 0)).isEqualTo(1);
        assertThat(NthIp.npiId(nth, 0)).isEqualTo(0x800007);
    }

    @Test
    void eidh256HasTheSourceFirst() {
        MemorySegment b = bytes("ff".repeat(32));
        Eidh256.setSeid(b, 0, 1, 2);
        Eidh256.setDeid(b, 0, 3, 4);

        assertThat(Hex.of(b)).isEqualTo(plain(FOUR_WORDS));
        assertThat(
                        new long[] {
                            Eidh256.seidHigh(b, 0),
                            Eidh256.seidLow(b, 0),
                            Eidh256.deidHigh(b, 0),
                            Eidh256.deidLow(b, 0)
                        })
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void ipv6HasTheSourceFirst() {
        MemorySegment b = bytes("ff".repeat(40));
        Ipv6.setSource(b, 0, 1, 2);
        Ipv6.setDestination(b, 0, 3, 4);

        assertThat(Hex.of(b)).isEqualTo("ff".repeat(8) + plain(FOUR_WORDS));
        assertThat(
                        new long[] {
                            Ipv6.sourceHigh(b, 0),
                            Ipv6.sourceLow(b, 0),
                            Ipv6.destinationHigh(b, 0),
                            Ipv6.destinationLow(b, 0)
                        })
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void neighbourHeaderHasTheDestinationFirst() {
        MemorySegment b = bytes("ff".repeat(34));
        NeighbourHeader.setDestinationGuid(b, 0, 1, 2);
        NeighbourHeader.setSourceGuid(b, 0, 3, 4);

        assertThat(Hex.of(b)).isEqualTo("ffff" + plain(FOUR_WORDS));
        assertThat(
                        new long[] {
                            NeighbourHeader.destinationGuidHigh(b, 0),
                            NeighbourHeader.destinationGuidLow(b, 0),
                            NeighbourHeader.sourceGuidHigh(b, 0),
                            NeighbourHeader.sourceGuidLow(b, 0)
                        })
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void ipv4Checksum() {
        MemorySegment header = bytes("45000030 00004000 4011ffff 0a000001 0a000002");
        Ipv4.seal(header, 0);

        assertThat(Ipv4.checksum(header, 0)).isEqualTo(0x26BB);
    }

    @Test
    void loweringTheTtlKeepsAnyChecksumRight() {
        MemorySegment header = bytes("45000030 00004000 40110000 0a000001 0a000002");
        for (int identification = 0; identification <= 0xFFFF; identification++) {
            Ipv4.setIdentification(header, 0, identification);
            Ipv4.setTtl(header, 0, 64);
            Ipv4.seal(header, 0);

            Ipv4.decrementTtl(header, 0);
            int updated = Ipv4.checksum(header, 0);
            Ipv4.seal(header, 0);

            assertThat(updated).isEqualTo(Ipv4.checksum(header, 0));
        }
        assertThat(Ipv4.ttl(header, 0)).isEqualTo(63);
    }

    @ParameterizedTest(name = "Type {0}")
    @CsvSource({
        "0, 00100300 12300000 def00000",
        "1, 00110300 01020300 0d0e0f00",
        "2, 00120300 00010002 00030000 000d000e 000f0000"
    })
    void scanHeaderPadsEachListToFourBytes(int type, String hex) {
        MemorySegment scan = bytes("00".repeat(plain(hex).length() / 2));
        ScanHeader.setR(scan, 0, true);
        ScanHeader.setType(scan, 0, type);
        ScanHeader.setHops(scan, 0, 3);
        for (int hop = 0; hop < 3; hop++) {
            ScanHeader.setForwardPort(scan, 0, hop, 1 + hop);
            ScanHeader.setReturnPort(scan, 0, hop, 13 + hop);
        }

        assertThat(Hex.of(scan)).isEqualTo(plain(hex));
        assertThat(ScanHeader.length(scan, 0)).isEqualTo(scan.byteSize());
        assertThat(ScanHeader.forwardPort(scan, 0, 2)).isEqualTo(3);
        assertThat(ScanHeader.returnPort(scan, 0, 0)).isEqualTo(13);
    }
}
