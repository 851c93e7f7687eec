package io.ubswitch.wire.link;

import static io.ubswitch.wire.Hex.bytes;
import static io.ubswitch.wire.Hex.plain;
import static io.ubswitch.wire.Hex.written;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.Frames;
import io.ubswitch.wire.Hex;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LinkHeadersTest {
    @Test
    void lph() {
        assertThat(written(4, b -> Lph.write(b, 0, 3, Cfg.CNA24, Lph.RT_SHORTEST, 0x2D)))
                .isEqualTo("0067802d");
        assertThat(written(4, b -> Lph.setHopFields(b, 0, 15, false))).isEqualTo("01efffff");
        assertThat(written(4, b -> Lph.setHopFields(b, 0, 1, true))).isEqualTo("3c2fffff");
        assertThat(Lph.frameLength(bytes("0067802d"), 0)).isEqualTo(34);
        assertThat(Lph.frameLength(bytes("00678034"), 0)).isEqualTo(-1);
    }

    @Test
    void crc30OfTheUsualCheckString() {
        assertThat(Bcrc.checksum(bytes("313233343536373839"), 0, 72)).isEqualTo(0x3C103723);
    }

    @Test
    void nullBlock() {
        MemorySegment block = bytes("ff".repeat(20));
        Lch.startBlock(block, 0, Lch.NULL, 20);
        Bcrc.seal(block, 0, 20);

        assertThat(Hex.of(block)).isEqualTo(Frames.NULL_BLOCK);
    }

    @Test
    void bcrcCoversEveryBitOfABlock() {
        byte[] block = bytes(Frames.CRD_ACK).toArray(ValueLayout.JAVA_BYTE);
        assertThat(Bcrc.isValid(MemorySegment.ofArray(block), 0, 40)).isTrue();
        for (int bit = 0; bit < 40 * Byte.SIZE; bit++) {
            byte[] changed = block.clone();
            changed[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
            assertThat(Bcrc.isValid(MemorySegment.ofArray(changed), 0, 40)).isFalse();
        }
    }

    @Test
    void crdAckHasVl15First() {
        MemorySegment block = bytes("ff".repeat(40));
        Lch.startBlock(block, 0, Lch.CRD_ACK, CrdAck.LENGTH);
        CrdAck.setAckNum(block, 0, 7);
        CrdAck.setCrdNum(block, 0, 0, 63);
        CrdAck.setCrdNum(block, 0, 1, 5);
        CrdAck.setCrdNum(block, 0, 15, 1);
        Bcrc.seal(block, 0, CrdAck.LENGTH);

        assertThat(Hex.of(block)).isEqualTo(plain(Frames.CRD_ACK));
        assertThat(IntStream.range(0, 16).map(vl -> CrdAck.crdNum(block, 0, vl)))
                .containsExactly(63, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    }

    @Test
    void initBlockSpreadsTheLanesOverItsFlits() {
        MemorySegment block = bytes("ff".repeat(100));
        InitBlock.writeDefaults(block, 0);
        assertThat(InitBlock.ctrlCreditGrainSize(block, 0, 15)).isEqualTo(1);
        assertThat(InitBlock.dataCreditGrainSize(block, 0, 15)).isEqualTo(4);
        for (int vl = 0; vl < 16; vl++) {
            InitBlock.setCtrlCreditGrainSize(block, 0, vl, 0xC0 + vl);
            InitBlock.setDataCreditGrainSize(block, 0, vl, 0xD0 + vl);
        }

        assertThat(Hex.of(block))
                .isEqualTo(
                        plain(
                                """
                                1200c800 00000000 01012001 0800ff00 00000000
                                00000000 cdcccbca c9c8c7c6 c5c4c3c2 c1c00000
                                00000000 dbdad9d8 d7d6d5d4 d3d2d1d0 cfce0000
                                00000000 00000000 00000000 0001dfde dddc0000
                                00000000 00000000 00000000 00000000 00000000
                                """));
        assertThat(InitBlock.isInit(block, 0)).isTrue();
        assertThat(InitBlock.isInit(bytes(Frames.CRD_ACK), 0)).isFalse();
    }

    @Test
    void advertisementHasTheLowestWordOfTheGuidFirst() {
        MemorySegment block = bytes("ff".repeat(100));
        ParamExchg.writeAdvertisement(block, 0, 7, 0xF4444444_F3333333L, 0xF2222222_F1111111L);

        assertThat(Hex.of(block))
                .startsWith(
                        plain(
                                """
                                12003000 00000000 00000007 00000000 00000000
                                00000000 00000000 f1111111 00000000 00000000
                                00000000 00000000 f2222222 00000000 00000000
                                00000000 00000000 f3333333 00000000 00000000
                                00000000 00000000 f4444444 00000000
                                """));
        assertThat(Bcrc.isValid(block, 0, 100)).isTrue();
        assertThat(ParamExchg.portIndex(block, 0)).isEqualTo(7);
        assertThat(ParamExchg.guidHigh(block, 0)).isEqualTo(0xF4444444_F3333333L);
        assertThat(ParamExchg.guidLow(block, 0)).isEqualTo(0xF2222222_F1111111L);
    }
}
