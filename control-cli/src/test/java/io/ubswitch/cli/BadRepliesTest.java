package io.ubswitch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.daemon.control.ControlServer;
import io.ubswitch.daemon.json.Json;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A daemon of another version may answer anything. */
class BadRepliesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    route list | {"routes":[{}]} | 'to' is missing
                    config history | {"commits":[{"commit":1,"time":"noon"}]} | 'time' must hold a time
                    drops | {"drops":[{"time":"+1000000000-01-01T00:00:00Z"}]} | 'time' must hold a time
                    drops --json | {"drops":[{"frame":"0","length":1}]} | 'frame' must hold hexadecimal bytes
                    port list | {"ports":[{"link":{"neighbour":"a","neighbour_guid":"b","neighbour_port":2147483648}}]} | 'neighbour_port' must hold a number
                    traceroute 2 | {"id":7,"position":0,"replies":[{"id":7,"hop":9999999999}]} | 'hop' must hold a number from 1 to
                    """)
    void aReplyOfAnotherShapeIsNamedWithoutAStackTrace(
            String command, String result, String fault, @TempDir Path runDir) throws Exception {
        try (var daemon = ControlServer.bind(runDir)) {
            daemon.serve((_, _, _) -> Json.parse(result.getBytes(UTF_8)).members());

            Result failed = Result.execute((command + " --run-dir " + runDir).split(" "));

            assertThat(failed.status()).isEqualTo(1);
            assertThat(failed.err())
                    .contains(fault, "DAEMON_NOT_UNDERSTOOD")
                    .doesNotContain("\tat ");
        }
    }
}
