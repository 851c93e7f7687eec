package io.ubswitch.cli.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.Header;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecodingTest {
    static final String LPH = "0067802d";
    static final String FLITS =
            "0067802d00010100020280025a32020000000100 0002000000090000000061c96b7b000006dfce2b";
    static final String LPH_JSON =
            "{\"crd\":0,\"ack\":0,\"crd_vl\":0,\"vl\":3,\"cfg\":7,\"rt\":2,\"plength\":45}";
    static final String FRAME =
            LPH + " 00010100020280025a32 02000000010000020000000900000000 61c96b7b";

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private Decoding.Mode mode = Decoding.Mode.FRAMES;
    private boolean hadErrors;

    @Test
    void aFrameIsOneObjectWithAMemberPerHeader() {
        assertThat(json(null, FRAME))
                .containsExactly(
                        """
                        {"length":34,\
                        "lph":{"crd":0,"ack":0,"crd_vl":0,"vl":3,"cfg":7,"rt":2,"plength":45},\
                        "nth24":{"scna":257,"dcna":514,"cci":32770,"lbf":90,"sl":3,"nlp":2},\
                        "cci_fecn":{"mode":4,"loc":0,"fecn":2},\
                        "rtph":{"tp_opcode":2,"tp_ver":0,"padding":0,"nlp":0,"src_tpn":1,"dst_tpn":2,\
                        "a":0,"f":0,"psn":9,"rspst":0,"rspinfo":0,"tpmsn":0},\
                        "payload_length":0,"payload":"","icrc_ok":true}\
                        """);
        assertThat(hadErrors).isFalse();
    }

    @Test
    void aChecksumIsRightWrongOrAbsent() {
        List<String> objects =
                json(
                        null,
                        FRAME.replace("6b7b", "6b7c")
                                + "\n00090027 0001000200000000 06100007 000000000000104a00012345"
                                + "\n02000000 00000000 00000000 00000000 3d3b4dd6");

        assertThat(objects.get(0)).endsWith("\"icrc_ok\":false}");
        assertThat(objects.get(1)).endsWith("\"payload\":\"\",\"icrc_ok\":null}");
        assertThat(objects.get(2)).endsWith("\"bcrc_ok\":true,\"icrc_ok\":null}");
        assertThat(hadErrors).isFalse();
    }

    @Test
    void aMalformedFrameKeepsTheHeadersThatWereFound() {
        assertThat(json(null, "\n" + FRAME.replace("5a32", "5a31")))
                .singleElement()
                .asString()
                .startsWith("{\"error\":\"the network header's NLP is reserved\",\"line\":2,")
                .contains("\"lph\":" + LPH_JSON);
        assertThat(hadErrors).isTrue();
    }

    @Test
    void numbersAreUnsignedAndWideOnesAreStrings() {
        assertThat(json(Header.MAETAH, "ff".repeat(16)))
                .containsExactly(
                        "{\"address\":\"0xffffffffffffffff\",\"token_id\":1048575,\"length\":4294967295}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0067802D",
                "0x0067802d\n",
                "00 67 80 2d\r\n",
                "00:67:80:2d\r",
                "00-67-80-2D",
                "0X0, 0x67, 0x80, 0x2d,",
                "\"0067802d\"",
                "\t0067\u00a0802d  ",
                "\ufeff# 00 caf\u00e9\n\n  \n0067802d# not 00\n\n\032"
            })
    void ordinaryVariationsReadTheSame(String input) {
        assertThat(json(Header.LPH, input)).containsExactly(LPH_JSON);
        assertThat(hadErrors).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16BE", "UTF-16LE", "x-UTF-16LE-BOM"})
    void utf16ReadsTheSame(Charset charset) {
        assertThat(json(Header.LPH, (LPH + "\r\n" + LPH + "\r\n").getBytes(charset)))
                .containsExactly(LPH_JSON, LPH_JSON);
    }

    @Test
    void emptyInputIsNoError() {
        assertThat(json(Header.LPH, "")).isEmpty();
        assertThat(hadErrors).isFalse();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "00g7802d | column 3: 'g' is not a hex digit",
                "00\0337802d | column 3: U+001B is not a hex digit",
                "00 678 02d | column 4: an odd number of hex digits (3); a byte takes two",
                "0x | column 1: no digits follow 0x",
                "0067802d00 | lph has 4 bytes, not 5"
            })
    void aBadLineIsNamedAndTheOthersAreDecoded(String bad, String error) {
        assertThat(json(Header.LPH, LPH + "\r\n# a comment\r\n" + bad + "\r\n" + LPH))
                .containsExactly(LPH_JSON, "{\"error\":\"" + error + "\",\"line\":3}", LPH_JSON);
        assertThat(hadErrors).isTrue();
    }

    @Test
    void aLineHasALimitAndACommentHasNone() {
        String longest = " ".repeat(65_536 - LPH.length()) + LPH;
        String input =
                longest + "#" + longest + "\n " + longest + "\n" + longest.repeat(3) + "\n" + LPH;
        String tooLong = "{\"error\":\"" + LineReader.TOO_LONG + "\",\"line\":%d}";

        assertThat(json(Header.LPH, input))
                .containsExactly(LPH_JSON, tooLong.formatted(2), tooLong.formatted(3), LPH_JSON);
    }

    @Test
    void filesArgumentsAndStandardInputMix(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("a.hex"), LPH + "\n00\n").toString();
        String missing = folder.resolve("b.hex").toString();

        assertThat(
                        json(
                                Header.LPH,
                                LPH.getBytes(UTF_8),
                                missing,
                                file,
                                "0x00 67 80 2d",
                                "-",
                                "00",
                                folder.toString()))
                .containsExactly(
                        "{\"error\":\"neither hex nor a file to read: no such file or"
                                + " directory\",\"file\":\""
                                + missing
                                + "\"}",
                        LPH_JSON,
                        "{\"error\":\"lph has 4 bytes, not 1\",\"file\":\""
                                + file
                                + "\",\"line\":2}",
                        LPH_JSON,
                        LPH_JSON,
                        "{\"error\":\"lph has 4 bytes, not 1\",\"line\":5}",
                        "{\"error\":\"cannot be read: Is a directory\",\"file\":\""
                                + folder
                                + "\"}");
    }

    @Test
    void flitsAreDecodedUpToTheFirstDamageInALine() {
        mode = Decoding.Mode.FROM_FLITS;
        List<String> objects = json(null, FLITS + FLITS.replace("2b", "2a") + FLITS + "\n" + FLITS);

        assertThat(objects).hasSize(3);
        assertThat(objects.get(0))
                .startsWith("{\"length\":34,")
                .endsWith("\"icrc_ok\":true}")
                .isEqualTo(objects.get(2));
        assertThat(objects.get(1))
                .isEqualTo("{\"error\":\"the block at flit 3 fails its BCRC\",\"line\":1}");
        assertThat(hadErrors).isTrue();
    }

    @Test
    void framesBecomeFlitsIfTheirLengthIsRight() {
        mode = Decoding.Mode.TO_FLITS;
        String nullBlock = "020000000000000000000000000000003d3b4dd6";
        List<String> objects =
                json(null, String.join("\n", FRAME, nullBlock, FRAME + "00", "00", "02000000"));

        assertThat(objects.subList(0, 2))
                .containsExactly(
                        "{\"flits\":[\"" + FLITS.replace(" ", "\",\"") + "\"]}",
                        "{\"flits\":[\"" + nullBlock + "\"]}");
        assertThat(objects.subList(2, 5)).allMatch(object -> object.startsWith("{\"error\":"));
        assertThat(objects.get(2)).contains("has 35 bytes, but PLENGTH says 34");
    }

    @Test
    void textKeepsErrorsApart() {
        var err = new StringWriter();
        var decoding =
                new Decoding(null, mode, new TextReport(new Output(out), new PrintWriter(err)));
        decoding.decodeAll(
                List.of("-", "000", "no\033such"),
                new ByteArrayInputStream(("zz\n" + FRAME + "\n0008 0000 00").getBytes(UTF_8)));

        assertThat(out.toString(UTF_8))
                .startsWith("line 2: 34 bytes, ICRC good\n  lph ")
                .contains("\nline 3: 5 bytes, malformed\n");
        assertThat(err.toString().lines())
                .containsExactly(
                        "line 1: error: column 1: 'z' is not a hex digit",
                        "line 3: error: CFG is reserved",
                        "argument 2: error: column 1: an odd number of hex digits (3); a byte takes"
                                + " two",
                        "no?such: error: neither hex nor a file to read: no such file or"
                                + " directory");
    }

    private List<String> json(Header header, String input) {
        return json(header, input.getBytes(UTF_8));
    }

    private List<String> json(Header header, byte[] input, String... arguments) {
        var decoding = new Decoding(header, mode, new JsonReport(new Output(out)));
        decoding.decodeAll(List.of(arguments), new ByteArrayInputStream(input));
        hadErrors = decoding.hadErrors();
        return out.toString(UTF_8).lines().toList();
    }
}
