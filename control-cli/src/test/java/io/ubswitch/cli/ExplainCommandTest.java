package io.ubswitch.cli;

import static io.ubswitch.cli.Result.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.status.Syndrome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainCommandTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "0x03010004",
                "3010004",
                "(0X0301_0004):",
                "TOKEN_VALUE_MISMATCH",
                "token-Value mismatch"
            })
    void printsAnEntryInFull(String word) {
        assertThat(execute("explain", word))
                .isEqualTo(
                        new Result(
                                0,
                                """
                                TOKEN_VALUE_MISMATCH (0x03010004)
                                  Status:      REMOTE_ACCESS_ABORT, errno EACCES (13)
                                  UB class:    A.3.2
                                  Detected by: the responder
                                  Behaviour:   The request is refused and an event is raised; a receive that it took fails.
                                  Took effect: no
                                  Retry:       not as it is
                                  Cause:       The request's token is not the segment's.
                                  Remedy:      Import the segment with the token that it was registered with.
                                """,
                                ""));
    }

    @Test
    void everyEntryIsFoundByItsNameAndItsCodeAndIsListed() {
        var catalogue = new Catalogue();
        String listing = execute("explain").out();

        for (Syndrome entry : Syndrome.values()) {
            assertThat(catalogue.named(entry.name())).contains(entry);
            assertThat(catalogue.named(entry.codeText())).containsExactly(entry);
            assertThat(listing).contains("\n" + entry.codeText() + "  " + entry + " ");
        }
    }

    @Test
    void aReasonLeadsToItsEntryEvenIfAnotherHasThatName() {
        assertThat(execute("explain", "no-route", "--json").out())
                .isEqualTo(
                        """
                        [{"status":"DROPPED","syndrome":"DROP_NO_ROUTE","code":"0x01000003","reason":"no_route",\
                        "errno":70,"errno_name":"ECOMM","detected_by":"switch","behaviour":"drop",\
                        "may_have_taken_effect":false,"retry_safe":false,\
                        "cause":"The frame's destination matches no route.",\
                        "remedy":"Correct the destination, or add a route with 'ubswitch route add'."}]
                        """);
        assertThat(execute("explain", "link_down").out())
                .startsWith("DROP_LINK_DOWN (")
                .contains("\nLINK_DOWN (");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ack-timeout", "etimedout", "b.2.1"})
    void aStatusAnErrnoOrAClassListsItsEntries(String word) {
        assertThat(execute("explain", word).out())
                .contains(" RETRIES_EXCEEDED ", " LINK_DOWN ")
                .doesNotContain("TOKEN");
    }

    @ParameterizedTest
    @CsvSource({
        "tokn_value_mismatch, did you mean TOKEN_VALUE_MISMATCH?",
        "no_ruote, did you mean no_route?",
        "revoked, did you mean TOKEN_REVOKED?",
        "0xFFFFFFFF, lists them all",
        "0x103010004, lists them all",
        "'', lists them all"
    })
    void anUnknownWordGetsAdvice(String word, String advice) {
        Result result = execute("explain", word);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains(advice, "SYNDROME_UNKNOWN");
    }
}
