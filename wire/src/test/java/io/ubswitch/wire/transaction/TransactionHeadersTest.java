package io.ubswitch.wire.transaction;

import static io.ubswitch.wire.Hex.bytes;
import static io.ubswitch.wire.Hex.plain;
import static io.ubswitch.wire.Hex.written;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.Hex;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionHeadersTest {
    @Test
    void writeWithAToken() {
        MemorySegment b = bytes("ff".repeat(28));
        Btah.write(b, 0, TaOpcode.WRITE, Btah.FLAG_TV_EN, 0x1234, Btah.ODR_RO, 0xABCDE);
        Maetah.write(b, 8, 0x1000, 0x12345, 4);
        Tvetah.write(b, 24, 0xDEADBEEF);

        assertThat(Hex.of(b))
                .isEqualTo(plain("03181234 101abcde 00000000 00001000 01234500 00000004 deadbeef"));
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 00", "1, 12, 2c", "2, 0, 40", "3, 2, 62"})
    void taack(int rspst, int rspinfo, String statusByte) {
        assertThat(
                        written(
                                8,
                                b ->
                                        Atah.write(
                                                b,
                                                0,
                                                TaOpcode.TAACK,
                                                0x1234,
                                                rspst,
                                                rspinfo,
                                                1,
                                                0xABCDE)))
                .isEqualTo("11001234" + statusByte + "1abcde");
    }

    @Test
    void taackThatGrantsASequenceContext() {
        MemorySegment b = bytes("ff".repeat(8));
        Atah.write(b, 0, TaOpcode.TAACK, 100, Atah.RSPST_SUCCESS, 0, Btah.RC_TYPE_RCID, 5);
        Atah.setSv(b, 0, true);

        assertThat(Hex.of(b)).isEqualTo(plain("11080064 00100005"));
    }

    @Test
    void compactReadAndItsRefusal() {
        MemorySegment b = bytes("ff".repeat(16));
        Btah.writeCompact(b, 0, TaOpcode.READ, 0, 7);
        CompactMaetah.write(b, 4, 0x1040, true, 2, 0x12345);

        assertThat(Hex.of(b)).isEqualTo(plain("06100007 00000000 0000104a 00012345"));
        assertThat(CompactMaetah.address(b, 4)).isEqualTo(0x1040);
        assertThat(CompactMaetah.lengthBytes(b, 4)).isEqualTo(256);
        assertThat(
                        written(
                                4,
                                r ->
                                        Atah.writeCompact(
                                                r,
                                                0,
                                                TaOpcode.READ_RESPONSE,
                                                Atah.STATUS_DENIED,
                                                7)))
                .isEqualTo("12100007");
    }

    @Test
    void sendToAGroup() {
        MemorySegment b = bytes("ff".repeat(16));
        Btah.write(
                b,
                0,
                TaOpcode.SEND,
                Btah.FLAG_MT_EN,
                1,
                Btah.ODR_SO | Btah.ODR_COMPLETION_ORDER,
                5);
        Mtetah.write(b, 8, 0x5A, Mtetah.TC_TYPE_GROUP, 0x20);
        Ofstetah.write(b, 12, 0);

        assertThat(Hex.of(b)).isEqualTo(plain("00100001 68100005 5a200020 00000000"));
    }

    @Test
    void flagsSitAtTheirBits() {
        assertThat(
                        LongStream.of(
                                        Btah.FLAG_TV_EN,
                                        Btah.FLAG_POISON,
                                        Btah.FLAG_UD,
                                        Btah.FLAG_NO_TAACK,
                                        Btah.FLAG_MT_EN,
                                        Btah.FLAG_FCE,
                                        Btah.FLAG_RETRY,
                                        Btah.FLAG_ALLOC,
                                        Btah.FLAG_EXCLUSIVE)
                                .mapToInt(Long::numberOfLeadingZeros))
                .containsExactly(12, 13, 15, 32, 36, 37, 38, 39, 41);
        assertThat(written(4, b -> Btah.writeCompact(b, 0, TaOpcode.WRITE, Btah.FLAG_TV_EN, 7)))
                .isEqualTo("03180007");
    }

    @Test
    void byteEnablesCountFromTheLastByte() {
        MemorySegment be = bytes("00000000 00000004");
        IntStream.of(0, 1, 8).forEach(index -> Beetah.setBe(be, 0, 8, index, true));
        Beetah.setBe(be, 0, 8, 2, false);

        assertThat(Hex.of(be)).isEqualTo(plain("00000000 00000103"));
        assertThat(IntStream.range(0, 64).filter(index -> Beetah.be(be, 0, 8, index)))
                .containsExactly(0, 1, 8);
        assertThat(
                        IntStream.of(64, 1024, 8192, 0, 32, 96, Integer.MIN_VALUE)
                                .map(Beetah::lengthFor))
                .containsExactly(8, 128, 128, -1, -1, -1, -1);
    }

    @Test
    void otherWholeHeaders() {
        assertThat(written(16, b -> Immetah.write(b, 0, 0x0102030405060708L, 0xDEADBEEF, -2)))
                .isEqualTo(plain("0102030405060708 deadbeef fffffffe"));
        assertThat(written(24, b -> Ntfetah.write(b, 0, 0x1000, 0x12345, 0xDEADBEEF, 9)))
                .isEqualTo(plain("0000000000001000 01234500 deadbeef 0000000000000009"));
        assertThat(written(4, b -> Taidetah.write(b, 0, 0x8001))).isEqualTo("00008001");
        assertThat(
                        written(
                                4,
                                b ->
                                        Mgmtetah.write(
                                                b,
                                                0,
                                                Mgmtetah.CODE_CONFIGURATION,
                                                1,
                                                true,
                                                3,
                                                1024)))
                .isEqualTo("15030400");
        assertThat(written(4, b -> Udetah.setSubOp(b, 0, 5))).isEqualTo("ff5fffff");
        assertThat(Udetah.subOp(bytes("00700000"), 0)).isEqualTo(7);
    }
}
