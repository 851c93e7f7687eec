package io.ubswitch.wire.decode;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.Frames;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.Hex;
import io.ubswitch.wire.network.IpText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrameDecoderTest {
    private final FrameDecoder decoder = new FrameDecoder();

    @Test
    void printsAFrame() {
        assertThat(FrameText.of(decode(Frames.CNA24_WRITE)))
                .isEqualTo(
                        """
                        66 bytes, ICRC good
                          lph             crd=0 ack=0 crd_vl=0 vl=0 cfg=7 (24-bit CNA) rt=0 (per flow, all paths)
                                          plength=0x0065
                          nth24           scna=0x000101 dcna=0x000202 cci=0x8002 lbf=90 sl=3 nlp=2 (RTPH)
                          cci_fecn        mode=4 (FECN) loc=0 fecn=2 (none)
                          rtph            tp_opcode=129 (RTP data, last) tp_ver=0 padding=1 nlp=0 (TAH) src_tpn=0x000102
                                          dst_tpn=0x030405 a=1 f=0 psn=9 rspst=0 (success) rspinfo=0 tpmsn=7
                          btah            ta_opcode=3 (Write) ta_ver=0 ee_bits=1 tv_en=1 poison=0 ud_flag=0 ini_tassn=4660
                                          no_taack=0 odr=1 (RO) mt_en=0 fce=0 retry=0 alloc=0 e_bit=0 ini_rc_type=1
                                          ini_rc_id=0xabcde
                          maetah          address=0x0000000000001000 token_id=0x12345 length=3
                          tvetah          token_value=0xdeadbeef
                          payload         3 bytes: 616263
                        """);
    }

    @Test
    void shortensALongPayload() {
        DecodedFrame frame = decode(Frames.withLph(5, "00".repeat(34) + "ab".repeat(65)));

        assertThat(frame.payload()).isEqualTo("ab".repeat(65));
        assertThat(FrameText.of(frame)).contains("65 bytes: abababab").endsWith(" abababab ...\n");
    }

    @Test
    void reportsTheChecksumThatAFrameHas() {
        assertThat(decode(Frames.CNA24_WRITE.replace("616263", "616264")))
                .returns(false, DecodedFrame::icrcOk)
                .returns(null, DecodedFrame::bcrcOk)
                .returns(null, DecodedFrame::error);
        assertThat(decode(Frames.CRD_ACK))
                .returns(null, DecodedFrame::icrcOk)
                .returns(true, DecodedFrame::bcrcOk);
        assertThat(FrameText.of(decode(Frames.CRD_ACK.replace("0007", "0008"))))
                .startsWith("40 bytes, BCRC WRONG\n")
                .contains("vl0=63 vl1=5 vl2=0", "vl15=1");
        assertThat(decode(Frames.COHERENT_READ).icrcOk()).isNull();
        assertThat(decode(Frames.IPV4_PING).icrcOk()).isNull();
    }

    @Test
    void showsTheCciInTheFormOfItsMode() {
        assertThat(FrameText.of(decode(Frames.IPV6_UTP_SEND)))
                .contains("cci_fecn_rtt    mode=2 (FECN_RTT) loc=0 timestamp=1 fecn=2 (none)");
        assertThat(FrameText.of(decode(Frames.CONFIGURATION))).contains("cci_caqm");
        assertThat(FrameText.of(decode(Frames.CNA24_ACK.replace("80025a", "e0025a"))))
                .doesNotContain("cci_");
    }

    @Test
    void aWrongLengthNamesTheRightCode() {
        assertThat(decode(Frames.CNA24_ACK.replace("802d", "8000")).error())
                .isEqualTo(
                        "the frame has 34 bytes, but PLENGTH says 5; for a frame of 34 bytes it is"
                                + " 0x002d");
        assertThat(decode("0067802d").error()).endsWith("a frame has 5 to 10146 bytes");
        assertThat(decode("02000000").error())
                .isEqualTo("the frame has 4 bytes, but CLENGTH says 20");
    }

    @Test
    void anEncryptedFrameIsNotMalformed() {
        DecodedFrame frame = decode(Frames.CNA24_WRITE.replace(" 8110", " 8113"));

        assertThat(frame.error()).isNull();
        assertThat(FrameText.of(frame)).contains("encrypted       31 bytes: 03181234");
    }

    @Test
    void showsWideValuesInFull() {
        assertThat(FrameText.of(decode(Frames.IPV4_ACK)))
                .contains("source=10.0.0.1", "destination=10.0.0.2");
        assertThat(FrameText.of(decode(Frames.NEIGHBOUR)))
                .contains("source_guid=0x" + "22".repeat(16));
        assertThat(FrameText.of(decode(Frames.COHERENT_READ)))
                .contains("address=0x0000000000001040");
        assertThat(FrameText.of(decode(Frames.ENUMERATION))).contains("ports=0305000001020000");
    }

    @ParameterizedTest
    @CsvSource({
        "0000000000000000, 0000000000000000, ::",
        "0000000000000000, 0000000000000001, ::1",
        "fd00000000000000, 0000000000000000, fd00::",
        "20010db800000000, 0001000000000001, 2001:db8::1:0:0:1",
        "2001000000000010, 0000000000000001, 2001:0:0:10::1",
        "0000000100020003, 00040005ffff0000, 0:1:2:3:4:5:ffff:0"
    })
    void ipv6InItsShortestForm(String high, String low, String expected) {
        assertThat(IpText.ipv6(Long.parseUnsignedLong(high, 16), Long.parseUnsignedLong(low, 16)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "LPH | 000000 | lph has 4 bytes, not 3",
                "CTPH | 0000 | ctph has 1 byte, not 2",
                "SAETPH | 00000000 | saetph has at least 12 bytes, not 4",
                "SAETPH | 010000000000000000000000 | by its own fields, this saetph has 20 bytes,"
                        + " not 12",
                "SAETPH | 050000000000000000000000 | BitMapSize is reserved",
                "SCAN | 00030000 | the scan header's Type is reserved",
                "BEETAH | 000000000000000000 | beetah has 8, 16, 32, 64 or 128 bytes, not 9"
            })
    void explainsTheWrongLengthOfAHeader(Header header, String hex, String expected) {
        assertThat(DecodedHeader.lengthFault(header, Hex.bytes(hex))).contains(expected);
    }

    private DecodedFrame decode(String hex) {
        return decoder.decode(Hex.bytes(hex));
    }
}
