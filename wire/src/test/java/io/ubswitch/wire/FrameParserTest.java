package io.ubswitch.wire;

import static io.ubswitch.wire.Frames.withLph;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FrameParserTest {
    private static final int OFFSET = 3;
    private static final String ICRC = "00000000";
    private static final String TPNS_TO_PSN = "000001 000002 00 000009";
    private static final String DATA = "8100" + TPNS_TO_PSN + "00000000";
    private static final String TAACK = "11001234 001abcde";
    private static final String MAETAH = "0000000000001000 01234500 00000040";

    private final FrameParser parser = new FrameParser();

    static List<Arguments> frames() {
        return List.of(
                arguments(Frames.NULL_BLOCK, "lch@0 bcrc@16 payload@20+0"),
                arguments(Frames.CRD_ACK, "lch@0 crd_ack@0 bcrc@36 payload@40+0"),
                arguments(
                        Frames.IPV4_ACK, "lph@0 nth_ip@4 ipv4@10 udp@30 rtph@38 payload@54+0 icrc"),
                arguments(Frames.IPV4_PING, "lph@0 nth_ip@4 ipv4@10 payload@30+8"),
                arguments(
                        Frames.IPV6_UTP_SEND,
                        "lph@0 nth_ip@4 ipv6@10 udp@50 utph@58 btah@74 mtetah@82 ofstetah@86"
                                + " payload@90+0 icrc"),
                arguments(Frames.NEIGHBOUR, "lph@0 neighbour@4 payload@38+2"),
                arguments(
                        Frames.CONFIGURATION,
                        "lph@0 nth16@4 ctph@12 upih16@13 eidh40@15 btah@20 mgmtetah@28 payload@32+4"
                                + " icrc"),
                arguments(Frames.ENUMERATION, "lph@0 nth16@4 upih16@12 scan@16 payload@28+4 icrc"),
                arguments(Frames.CNA24_ACK, "lph@0 nth24@4 rtph@14 payload@30+0 icrc"),
                arguments(
                        Frames.CNA24_WRITE,
                        "lph@0 nth24@4 rtph@14 btah@30 maetah@38 tvetah@54 payload@58+3 icrc"),
                arguments(
                        Frames.COHERENT_READ,
                        "lph@0 nth16@4 btah_compact@12 maetah_compact@16 payload@28+0"),
                arguments(coherent("12100007"), "lph@0 nth16@4 atah_compact@12 payload@16+0"),
                arguments(
                        ctp("31" + zeros(36) + TAACK + zeros(3)),
                        "lph@0 nth24@4 ctph@14 upih32@15 eidh256@19 atah@51 payload@59+0 icrc"),
                arguments(
                        ctp("70" + zeros(19)),
                        "lph@0 nth24@4 ctph@14 cetph_cnp@15 payload@31+0 icrc"),
                arguments(
                        response("06", "00", zeros(8) + "01000023" + zeros(16)),
                        "lph@0 nth24@4 rtph@14 cetph_ldcp@30 cetph_caqm@30 saetph@38 payload@58+0"
                                + " icrc"),
                arguments(
                        response("05", "00", zeros(12)),
                        "lph@0 nth24@4 rtph@14 saetph@30 payload@42+0 icrc"),
                arguments(
                        response("03", "60", zeros(8)),
                        "lph@0 nth24@4 rtph@14 cetph_ldcp@30 cetph_caqm@30 payload@38+0 icrc"),
                arguments(
                        response("08", "00", zeros(16)),
                        "lph@0 nth24@4 rtph@14 cetph_cnp@30 payload@46+0 icrc"),
                arguments(
                        rtp("8100 000001 000002 40 000009 00000000"),
                        "lph@0 nth24@4 rtph@14 payload@30+0 icrc"),
                // UDP to another port, and a fragment for port 4792, are ordinary IP.
                arguments(
                        Frames.IPV4_ACK.replace("c00012b8", "c0000035"),
                        "lph@0 nth_ip@4 ipv4@10 udp@30 payload@38+20"),
                arguments(
                        Frames.IPV4_ACK.replace("00004000", "00002000"),
                        "lph@0 nth_ip@4 ipv4@10 payload@30+28"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("frames")
    void findsEachHeaderOfAFrame(String hex, String expected) {
        assertThat(parse(hex)).isEqualTo(ParseResult.OK);
        assertThat(found(Header.LPH, 0)).isEqualTo(expected);
    }

    /** The order of section 7.4. Places count from the base header. */
    @ParameterizedTest(name = "{3}")
    @CsvSource({
        "00180000 08100000, 12, 16, btah@0 mtetah@8 ofstetah@12 tvetah@16",
        "01100000 08100000, 24, 16, btah@0 mtetah@8 ofstetah@12 immetah@16",
        "03110000 00100000, 20, 16, btah@0 udetah@8 maetah@12",
        "04180000 08100000, 40, 16, btah@0 mtetah@8 maetah@12 immetah@28 tvetah@44",
        "05100000 00100000, 40, 16, btah@0 maetah@8 ntfetah@24",
        "06180000 00100000, 28, 0, btah@0 taidetah@8 ofstetah@12 maetah@16 tvetah@32",
        "07100000 00100000, 20, 16, btah@0 taidetah@8 maetah@12",
        "0f100000 00100000, 20, 16, btah@0 taidetah@8 maetah@12",
        "15100000 00100000, 16, 0, btah@0 maetah@8",
        "17000000 00000000, 16, 16, btah@0 maetah@8",
        "12000000 00100000, 8, 16, atah@0 taidetah@8 ofstetah@12",
        "13000000 00100000, 4, 16, atah@0 taidetah@8",
        "14180000 00100000" + MAETAH + ", 12, 64, btah@0 maetah@8 tvetah@24 beetah@28",
        "18100000 00100000" + MAETAH + ", 8, 64, btah@0 maetah@8 beetah@24",
    })
    void findsTheHeadersOfEachTransaction(String start, int more, int payload, String expected) {
        assertThat(parse(transaction(start + zeros(more + payload)))).isEqualTo(ParseResult.OK);
        assertThat(found(Header.BTAH, 30)).startsWith(expected + " payload@");
        assertThat(parser.payloadLength()).isEqualTo(payload);
    }

    static List<Arguments> faults() {
        return List.of(
                arguments(ParseResult.TRUNCATED, ""),
                arguments(ParseResult.TRUNCATED, "000700"),
                arguments(ParseResult.TRUNCATED, withLph(7, zeros(13))),
                arguments(ParseResult.TRUNCATED, withLph(5, zeros(33))),
                arguments(ParseResult.TRUNCATED, response("05", "00", "01000023" + zeros(8))),
                arguments(ParseResult.RESERVED_PLENGTH, Frames.CNA24_ACK.replace("802d", "8034")),
                arguments(ParseResult.LENGTH_MISMATCH, Frames.CNA24_ACK + "00"),
                arguments(ParseResult.LENGTH_MISMATCH, Frames.NULL_BLOCK + zeros(20)),
                arguments(ParseResult.RESERVED_CFG, withLph(8, zeros(30))),
                arguments(ParseResult.BAD_CONTROL_BLOCK, zeros(20)),
                arguments(ParseResult.BAD_CONTROL_BLOCK, "0200ff" + zeros(17)),
                arguments(ParseResult.BAD_CONTROL_BLOCK, "020024" + zeros(17)),
                arguments(ParseResult.BAD_CONTROL_BLOCK, "0e00c8" + zeros(77)),
                arguments(ParseResult.RESERVED_NTH_NLP, Frames.CNA24_ACK.replace("5a32", "5a31")),
                arguments(ParseResult.RESERVED_NTH_NLP, withLph(6, zeros(7) + "02" + ICRC)),
                arguments(ParseResult.RESERVED_NTH_NLP, withLph(9, zeros(7) + "01" + zeros(4))),
                arguments(
                        ParseResult.BAD_IP_HEADER, Frames.IPV4_ACK.replace("45000030", "65000030")),
                arguments(
                        ParseResult.BAD_IP_HEADER, Frames.IPV4_ACK.replace("45000030", "44000030")),
                arguments(
                        ParseResult.BAD_IP_HEADER, Frames.IPV6_UTP_SEND.replace(" 6000", " 4000")),
                arguments(
                        ParseResult.BAD_IP_LENGTH, Frames.IPV4_ACK.replace("45000030", "4500002c")),
                arguments(ParseResult.BAD_IP_LENGTH, Frames.IPV6_UTP_SEND.replace("2c11", "2811")),
                arguments(ParseResult.BAD_UDP_LENGTH, Frames.IPV4_ACK.replace("b8001c", "b80018")),
                arguments(
                        ParseResult.RESERVED_SCAN_TYPE,
                        Frames.ENUMERATION.replace("00110200", "00130200")),
                arguments(ParseResult.BAD_TP_VERSION, rtp("0240" + zeros(14))),
                arguments(ParseResult.RESERVED_TP_OPCODE, response("04", "00", "")),
                arguments(ParseResult.RESERVED_TP_OPCODE, response("82", "00", "")),
                arguments(ParseResult.RESERVED_TP_OPCODE, ctp("80")),
                arguments(ParseResult.RESERVED_TP_NLP, rtp("8102" + zeros(14) + zeros(7) + TAACK)),
                arguments(ParseResult.RESERVED_TP_NLP, ctp("04" + TAACK)),
                arguments(ParseResult.RESERVED_TP_STATUS, response("02", "80", "")),
                arguments(ParseResult.RESERVED_TP_STATUS, response("02", "34", "")),
                arguments(ParseResult.RESERVED_TP_STATUS, response("02", "63", "")),
                arguments(
                        ParseResult.RESERVED_BITMAP_SIZE, response("05", "00", "05" + zeros(259))),
                arguments(ParseResult.BAD_PADDING, rtp("8130" + zeros(16))),
                arguments(ParseResult.TRAILING_BYTES, response("02", "00", zeros(4))),
                arguments(ParseResult.ENCRYPTED, rtp("8103" + zeros(30))),
                arguments(ParseResult.TRUNCATED_TRANSACTION, transaction("03100000")),
                arguments(
                        ParseResult.TRUNCATED_TRANSACTION,
                        transaction("03180000 00100000" + MAETAH)),
                arguments(ParseResult.BAD_TA_VERSION, transaction("03500000 00100000" + MAETAH)),
                arguments(
                        ParseResult.RESERVED_TA_OPCODE, transaction("02100000 00100000" + MAETAH)),
                arguments(
                        ParseResult.RESERVED_TA_OPCODE, transaction("16100000 00100000" + MAETAH)),
                arguments(ParseResult.RESERVED_TA_OPCODE, coherent("00100000" + zeros(12))),
                arguments(ParseResult.RESERVED_TA_FIELD, transaction("03200000 00100000" + MAETAH)),
                arguments(ParseResult.RESERVED_TA_FIELD, transaction("03100000 70100000" + MAETAH)),
                arguments(ParseResult.RESERVED_TA_FIELD, transaction("03100000 00300000" + MAETAH)),
                arguments(
                        ParseResult.RESERVED_TA_FIELD,
                        transaction("00100000 08100000 0030" + zeros(6))),
                arguments(ParseResult.BAD_TA_FLAGS, transaction("03100000 08100000" + MAETAH)),
                arguments(ParseResult.BAD_TA_FLAGS, transaction("15180000 00100000" + zeros(20))),
                arguments(
                        ParseResult.BAD_BYTE_ENABLE_LENGTH,
                        transaction("14100000 00100000" + zeros(15) + "60" + zeros(108))),
                arguments(ParseResult.UNEXPECTED_PAYLOAD, transaction(TAACK + zeros(4))));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("faults")
    void namesTheFault(ParseResult expected, String hex) {
        assertThat(parse(hex)).isEqualTo(expected);
    }

    @Test
    void everyFaultHasACase() {
        assertThat(faults())
                .<Object>map(each -> each.get()[0])
                .containsAll(EnumSet.complementOf(EnumSet.of(ParseResult.OK)));
    }

    @Test
    void aTransactionFaultLeavesTheTransportHeaderUsable() {
        assertThat(parse(transaction("02100000 00100000")).isTransactionFault()).isTrue();
        assertThat(parser.offset(Header.RTPH)).isEqualTo(OFFSET + 14);
        assertThat(parse(rtp("8103" + zeros(30))).isTransactionFault()).isFalse();
    }

    @Test
    void reservedBitsAreIgnored() {
        String hex = "0277802d 00010100020280025a3a 02000000010000023f00000900000000 00000000";
        assertThat(parse(hex)).isEqualTo(ParseResult.OK);
    }

    @Test
    void nothingOfTheLastFrameRemains() {
        parse(Frames.CNA24_WRITE);
        parse("00");

        assertThat(found(Header.LPH, 0)).isEqualTo("payload@0+1");
        assertThat(parser.offset(Header.RTPH)).isEqualTo(FrameParser.ABSENT);
        assertThat(parser.length(Header.RTPH)).isZero();
    }

    private ParseResult parse(String hex) {
        MemorySegment buffer = Hex.bytes("ff".repeat(OFFSET) + hex);
        return parser.parse(buffer, OFFSET, (int) buffer.byteSize() - OFFSET);
    }

    private String found(Header first, int origin) {
        var found = new StringJoiner(" ");
        for (Header header : EnumSet.range(first, Header.MGMTETAH)) {
            if (parser.has(header)) {
                found.add(header.kind() + "@" + (parser.offset(header) - OFFSET - origin));
            }
        }
        found.add(
                "payload@"
                        + (parser.payloadOffset() - OFFSET - origin)
                        + "+"
                        + parser.payloadLength());
        return found + (parser.hasIcrc() ? " icrc" : "");
    }

    private static String transaction(String hex) {
        return rtp(DATA + hex);
    }

    private static String response(String opcode, String status, String rest) {
        return rtp(opcode + "00" + TPNS_TO_PSN + status + "000000" + rest);
    }

    private static String rtp(String hex) {
        return withLph(7, "000101 000202 0000 00 02" + hex + ICRC);
    }

    private static String ctp(String hex) {
        return withLph(7, "000101 000202 0000 00 00" + hex + ICRC);
    }

    private static String coherent(String hex) {
        return withLph(9, "0001 0002 0000 00 00" + hex);
    }

    private static String zeros(int count) {
        return "00".repeat(count);
    }
}
