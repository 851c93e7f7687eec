package io.ubswitch.wire.transport;

import static io.ubswitch.wire.Hex.bytes;
import static io.ubswitch.wire.Hex.plain;
import static io.ubswitch.wire.Hex.written;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.Hex;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TransportHeadersTest {
    @Test
    void lastDataPacket() {
        MemorySegment rtph = bytes("ff".repeat(16));
        Rtph.writeData(rtph, 0, true, 3, Nlp.TAH, 0x102, 0x30405, true, 0xFFFFFE, 7);

        assertThat(Hex.of(rtph)).isEqualTo(plain("81 30 000102 030405 80 fffffe 00 000007"));
        assertThat(Rtph.last(rtph, 0)).isTrue();
        assertThat(Rtph.opcode(rtph, 0)).isEqualTo(TpOpcode.RTP_DATA);

        Rtph.setLast(rtph, 0, false);
        Rtph.setOpcode(rtph, 0, TpOpcode.CNP);
        assertThat(Hex.of(rtph)).startsWith("0830");
    }

    @Test
    void tpnak() {
        MemorySegment rtph = bytes("ff".repeat(16));
        Rtph.writeResponse(
                rtph,
                0,
                TpOpcode.TPACK,
                0x30405,
                0x102,
                0xFFFFFE,
                Rtph.RSPST_ERROR,
                Rtph.RSPINFO_PSN_ERROR,
                7);

        assertThat(Hex.of(rtph)).isEqualTo(plain("02 00 030405 000102 00 fffffe 60 000007"));
    }

    @Test
    void saetphHasEntryZeroInTheLowBitOfItsFirstByte() {
        MemorySegment saetph = bytes("ff".repeat(12));
        Saetph.write(saetph, 0, 0, 0x23);
        IntStream.range(0, 4).forEach(index -> Saetph.setEntry(saetph, 0, index, true));
        Saetph.setEntry(saetph, 0, 1, false);

        assertThat(Hex.of(saetph)).isEqualTo(plain("00 000023 0d00000000000000"));
        assertThat(IntStream.range(0, 64).filter(index -> Saetph.entry(saetph, 0, index)))
                .containsExactly(0, 2, 3);
    }

    @Test
    void saetphGrowsTo1024Entries() {
        assertThat(IntStream.range(0, 8).map(size -> Saetph.length(bytes("0" + size), 0)))
                .containsExactly(12, 20, 36, 68, 132, -1, -1, -1);
        assertThat(written(132, b -> Saetph.write(b, 0, 4, 1)))
                .isEqualTo("04000001" + "00".repeat(128));
    }

    @Test
    void otherWholeHeaders() {
        assertThat(written(8, b -> CetphCaqm.write(b, 0, 0x810, false, true, 2, 128)))
                .isEqualTo(plain("00000810 01 02 0080"));
        assertThat(written(16, b -> CetphCnp.write(b, 0, CetphCnp.ECN_MINOR, true)))
                .isEqualTo("60" + "00".repeat(15));
        assertThat(written(1, b -> Ctph.write(b, 0, Ctph.DATA, 1, Nlp.UPIH16_EIDH40)))
                .isEqualTo("12");
        assertThat(written(16, b -> Utph.write(b, 0, 2, Nlp.UPIH32_EIDH256)))
                .isEqualTo("0021" + "00".repeat(14));
    }

    @Test
    void paddingRoundsUpToFourBytes() {
        assertThat(IntStream.rangeClosed(16, 20).map(Rtph::paddingFor))
                .containsExactly(0, 3, 2, 1, 0);
    }
}
