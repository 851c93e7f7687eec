package io.ubswitch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.DatagramPacket;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A switch that starts with only a name, and is configured by command. */
class EditCommandsTest extends RunningSwitch {
    @Override
    String configText() {
        return "{name: sw, run-dir: run, state-dir: state}";
    }

    private String addPort(String name) throws Exception {
        return addPort(name, freePort());
    }

    private String addPort(String name, int listen) {
        return "port add %s --type raw --listen %d --peer %d"
                .formatted(name, listen, peer.getLocalPort());
    }

    private Path batch(String text, String charset) throws Exception {
        return Files.writeString(directory.resolve("batch.txt"), text, Charset.forName(charset));
    }

    @Test
    void keysAreSetShownAndUnset() throws Exception {
        output(addPort("a"));
        String plain = output("config show");
        Result repeated = run("port set a --npi 1 --npi 7");
        assertThat(repeated.status()).isEqualTo(2);
        assertThat(repeated.err()).contains("'--npi' is repeated");

        output("port set a --rate '1 Gbps' --priority 3,1 --weights 0:2 --vl-map '{0: 1}'");
        output("partition add 7/low --ports a");
        output("switch set --log-level warn --queue-timeout off --cna 0x100");

        assertThat(output("port show a"))
                .containsPattern("\nrate +1gbit\npriority +3,1\nweights +0:2\n")
                .containsPattern("\nvl-map +0:1\n");
        assertThat(output("port show a --json")).contains("\"state\":\"up\"", "\"priority\":[3,1]");
        assertThat(output("partition list --json"))
                .isEqualTo("[{\"npi\":7,\"privilege\":\"low\",\"ports\":[\"a\"]}]\n");
        assertThat(output("switch show --json"))
                .contains("\"log-level\":\"warn\"", "\"queue-timeout\":\"off\"", "0x000100");

        output("port unset a rate priority weights vl-map npi");
        output("switch unset log-level queue-timeout cna");
        assertThat(output("config show")).isEqualTo(plain);
    }

    @Test
    void aPortIsDeletedOnlyWithItsRoutes() throws Exception {
        output(addPort("spine"));
        output("route add 7 --via spine");

        assertThat(run("port del spine").err()).contains("--with-routes", "PORT_IN_USE");
        assertThat(run("port show spien").err()).contains("did you mean 'spine'?");
        assertThat(output("port del spine --with-routes --dry-run")).contains("0x000007");
        assertThat(output("route list")).contains("0x000007");

        output("port del spine --with-routes");
        output("port del spine --if-exists");
        assertThat(output("port list --json") + output("route list --json")).isEqualTo("[]\n[]\n");
    }

    private void fillTheQueueOfASlowPort() throws Exception {
        int listen = freePort();
        output(addPort("in", listen));
        output(addPort("out") + " --rate 1kbit");
        output("switch set --queue-timeout off");
        output("route add 0x202 --via out");
        byte[] frame = HexFormat.of().parseHex("0007000900010100020200000002");
        await().pollInterval(Duration.ofMillis(1))
                .until(
                        () -> {
                            for (int i = 0; i < 500; i++) {
                                peer.send(
                                        new DatagramPacket(frame, frame.length, LOOPBACK, listen));
                            }
                            return output("stats --json")
                                    .matches("(?s).*\"queued_bytes\":[0-9]{5}.*");
                        });
    }

    @Test
    @Tag("long")
    void aChangeSaysThatItClosedAPortBeforeItHadDrained() throws Exception {
        fillTheQueueOfASlowPort();

        Result disabled = run("port disable out");

        assertThat(disabled.status()).isZero();
        assertThat(disabled.err()).contains("note: port out did not drain in 5 s");
    }

    @Test
    void aDrainWaitsForTheQueuesOrSaysThatItGaveUp() throws Exception {
        fillTheQueueOfASlowPort();

        Result gaveUp = run("port drain out --timeout 50ms");
        assertThat(gaveUp.status()).isEqualTo(1);
        assertThat(gaveUp.err()).contains("still draining after 50ms", "DRAIN_TIMEOUT");
        assertThat(output("port list")).containsPattern("\nout +raw +up \\(draining\\)");

        output("port unset out rate");
        output("port drain out");
        assertThat(output("stats --json")).doesNotContainPattern("\"queued_bytes\":[1-9]");
        output("port disable out");
        assertThat(output("port list")).containsPattern("\nout +raw +down \\(disabled\\)");
        output("port enable out");
        await().until(() -> output("port list").matches("(?s).*\nout +raw +up +127.*"));
    }

    @Test
    void aBatchIsOneCommitHoweverItWasSaved() throws Exception {
        String text =
                """
                \uFEFF# No option may leak from one line into the next.
                route add 1 --via 'up link' --cost 5\t# its port comes later

                %s \\
                    --rate 1gbit
                ubswitch Route add 2 --via up\\ link
                %s
                route del 1 --via b --if-exists
                route del 2
                route add 3 --via=b
                """
                        .formatted(addPort("\"up link\""), addPort("b"));

        output("batch " + batch(text.replace("\n", " \r\n"), "UTF-16LE"));

        assertThat(output("route list"))
                .isEqualTo(
                        """
                        TO        VIA      COST  WEIGHT
                        0x000001  up link     5       1
                        0x000003  b           1       1
                        """);
        assertThat(output("port show 'up link'")).contains("1gbit");
        assertThat(output("port show b")).doesNotContain("1gbit");
        output("config rollback");
        assertThat(output("port list --json")).isEqualTo("[]\n");
    }

    @Test
    void aBatchWithFaultsListsThemAllAndChangesNothing() throws Exception {
        Path file =
                batch(
                        addPort("a")
                                + """

                                route add 1 --vai a
                                route add 2 --via b
                                # a comment
                                prot set a --rate 1gbit
                                port set a --rate fast
                                route list
                                route add 3 --via 'a
                                route add 4 --via a --dry-run
                                route add 5 --via é
                                """,
                        "ISO-8859-1");

        Result result = run("batch " + file);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .containsSubsequence(
                        file + ":2: Unknown option: '--vai'. Did you mean '--via'?",
                        file + ":3: 'b' is not a port",
                        file + ":5: 'prot' is not a change; did you mean 'ubswitch port'?",
                        file + ":6: rate: 'fast'",
                        file + ":7: 'route list' is not a change",
                        file + ":8: ''a' lacks its closing quote",
                        file + ":9: '--dry-run' cannot apply to one line",
                        file + ":10: ",
                        "not UTF-8",
                        "BATCH_INVALID");
        assertThat(run("batch --json " + batch("\n\nroute del 9\n", "UTF-8")).err())
                .contains("ROUTE_UNKNOWN", "\"faults\":[{\"line\":3,");
        assertThat(output("port list --json")).isEqualTo("[]\n");
    }

    @Test
    void completionKnowsCommandsOptionsValuesKeysAndPorts() throws Exception {
        output(addPort("spine"));
        String words = "completion candidates -- --run-dir " + config.runDir() + " ";

        assertThat(output(words + "port d").lines()).containsExactly("del", "drain", "disable");
        assertThat(output(words + "port set spine --mark-r")).isEqualTo("--mark-root-only\n");
        assertThat(output(words + "switch set --log-level=d")).isEqualTo("--log-level=debug\n");
        assertThat(output(words + "port unset ''")).isEqualTo("spine\n");
        assertThat(output(words + "port unset spine ra")).isEqualTo("rate\n");
        assertThat(output(words + "route add 7 --via a,s")).isEqualTo("a,spine\n");
    }
}
