package io.ubswitch.endpoint.loadstore;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.loadstore.Message.Verb;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTest {
    private static final String REST = " 00 00000005 1122334455667788 0000000000000009";
    private static final String WINDOW = " 000abcde 01020304 0000100000000040";

    @ParameterizedTest
    @CsvSource({
        "JOIN, INVALID, 0100", "REFUSE, INVALID, 0300", "RENEW, INVALID, 0400",
        "RENEWED, INVALID, 0500", "ACQUIRE, WRITE, 0602", "GRANT, READ, 0701",
        "RECALL, READ, 0801", "RELEASE, INVALID, 0900", "DISMISS, INVALID, 0a00",
        "LEAVE, INVALID, 0b00"
    })
    void eachVerbHasItsBytes(Verb verb, Ownership ownership, String codes) {
        assertBytes(
                new Message(verb, 0x1122334455667788L, 5, 9, ownership, null), "01" + codes + REST);
    }

    @Test
    void aWelcomeAddsTheTermsAndTheWindow() {
        var admission =
                new Admission(
                        new Terms(65_536, 4096, 10_000_000_000L),
                        0xABCDE,
                        0x1000_0000_0040L,
                        0x01020304);
        assertBytes(
                new Message(Verb.WELCOME, 0x1122334455667788L, 5, 9, Ownership.INVALID, admission),
                "010200" + REST + " 0000000000010000 00001000 00002710" + WINDOW);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "020100" + REST,
                "010000" + REST,
                "010c00" + REST,
                "0106ff" + REST,
                "010100" + REST + "00",
                "010200" + REST,
                "010200" + REST + " 0000000000010000 00000000 00002710" + WINDOW,
                "010200" + REST + " 0000010000000000 00000040 00002710" + WINDOW,
                "010200" + REST + " 0000000000010000 00001000 ffffffff" + WINDOW
            })
    void anythingElseIsNoMessage(String hex) {
        assertThat(Message.decode(bytesOf(hex))).isNull();
    }

    private static void assertBytes(Message message, String hex) {
        assertThat(message.encode()).isEqualTo(bytesOf(hex));
        assertThat(Message.decode(bytesOf(hex))).isEqualTo(message);
    }

    private static byte[] bytesOf(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }
}
