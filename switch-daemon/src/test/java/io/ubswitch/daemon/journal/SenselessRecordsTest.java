package io.ubswitch.daemon.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.daemon.json.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records that are sound JSON, but that no daemon writes, are refused like any other damage. */
class SenselessRecordsTest {
    private static final String FIFTH_COMMIT =
            """
            {"type":"commit","commit":5,"time":"2030-01-02T03:04:05Z","user":"ann","action":"edit","comment":"","changes":0,"diff":[]}
            """;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    {"type":"section","of":"both","keys":{"ports":"a"}} | the ports' order is no list
                    {"type":"trial","last_good":6,"deadline":"2030-01-02T03:04:05Z","length_ms":1000} | a trial does not fit history
                    {"type":"trial","last_good":4,"deadline":"2030-01-02T03:04:05Z","length_ms":-1} | a trial does not fit history
                    {"type":"commit","commit":7,"time":"2030-01-02T03:04:05Z","user":"","action":"","comment":"","changes":0,"diff":[]} | a commit is out of order
                    """,
            quoteCharacter = '`')
    void aRecordIsRefused(String record, String fault) {
        var contents = new Contents();
        contents.replay(Json.parse(FIFTH_COMMIT.getBytes(UTF_8)));

        assertThatThrownBy(() -> contents.replay(Json.parse(record.getBytes(UTF_8))))
                .hasMessage(fault);
    }
}
