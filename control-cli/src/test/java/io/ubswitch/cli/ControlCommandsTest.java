package io.ubswitch.cli;

import static io.ubswitch.cli.Result.execute;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ubswitch.cli.command.DaemonFinder;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.Medium;
import io.ubswitch.daemon.Daemon;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.NoDaemonException;
import io.ubswitch.daemon.pipeline.Pipeline;
import io.ubswitch.daemon.status.Syndromes;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands against a whole daemon with real ports. */
class ControlCommandsTest extends RunningSwitch {
    @Override
    String configText() throws IOException {
        try (var first = new DatagramSocket(0, LOOPBACK);
                var second = new DatagramSocket(0, LOOPBACK)) {
            return """
            name: sw-é
            run-dir: switches/sw
            state-dir: state
            ports:
              - {name: a, type: raw, listen: %d, peer: %d, weights: {1: 2}}
              - {name: "@2", listen: %d, peer: %2$d}
            routes: [{to: 0x202, via: a}]
            """
                    .formatted(first.getLocalPort(), peer.getLocalPort(), second.getLocalPort());
        }
    }

    @Test
    void addsListsAndDeletesRoutes() {
        output("route add default --via a,@2 --cost 10");
        output("route add 10.0.0.0/8 --via @2");
        output("route add 514 --via @2 --cost 2 --weight 4");
        assertThat(output("route list"))
                .isEqualTo(
                        """
                        TO          VIA   COST  WEIGHT
                        0x000202    a        1       1
                        0x000202    @2       2       4
                        10.0.0.0/8  @2       1       1
                        default     a,@2    10       1
                        """);

        output("route del 0x202");
        output("route del 10.0.0.0/8");
        output("route del default --via a");
        assertThat(output("route list --json"))
                .isEqualTo("[{\"to\":\"default\",\"via\":[\"@2\"],\"cost\":10}]\n");
    }

    @Test
    void faultsActAtOnceAndOutlastARestartAsWeightsDo() throws Exception {
        output("route add 7 --via a --weight 3");
        output("fault set a --loss 100% --delay 0.5ms");
        output("fault set @2 --layer datagram --corrupt .25% --seed 9");
        var medium = (Medium.Socket) config.ports().getFirst().medium();
        byte[] frame = HexFormat.of().parseHex("0007000900010100020200000002");
        peer.send(new DatagramPacket(frame, frame.length, LOOPBACK, medium.listen().port()));
        await().until(() -> output("stats --json").contains("\"injected\":1"));

        restart();
        assertThat(output("route list --json")).contains("\"weight\":3");
        assertThat(output("fault list"))
                .isEqualTo(
                        """
                        PORT  LAYER     LOSS  DUPLICATE  REORDER  CORRUPT  DELAY  SEED
                        a     frame     100%  -          -        -        500us  1
                        @2    datagram  -     -          -        0.25%    -      9
                        """);

        output("fault clear @2");
        output("fault clear a");
        restart();
        assertThat(output("fault list --json")).isEqualTo("[]\n");
    }

    @Test
    void anEditOfAPortsFaultsWinsOverACommand() throws Exception {
        output("fault set a --loss 1%");
        output("fault set @2 --loss 2%");
        Path file = directory.resolve("sw.yaml");
        Files.writeString(
                file, Files.readString(file).replace("weights: {1: 2}", "faults: {delay: 1s}"));

        restart();
        assertThat(output("fault list --json"))
                .isEqualTo(
                        """
                        [{"port":"a","layer":"frame","delay":"1s","seed":1},\
                        {"port":"@2","layer":"frame","loss":"2%","seed":1}]
                        """);

        output("fault clear a");
        restart();
        assertThat(output("config show")).doesNotContain("delay").contains("loss: \"2%\"");
    }

    @Test
    void listsPorts() {
        assertThat(output("port list")).containsPattern("\na +raw +up +127.0.0.1:");
        assertThat(output("port list --json"))
                .startsWith("[{\"name\":\"a\",\"type\":\"raw\",\"state\":\"up\",")
                .contains("{\"name\":\"@2\",\"type\":\"udp\",\"state\":\"down\",");
    }

    @Test
    void statsSayWhyAFrameWasDropped() throws Exception {
        assertThat(output("stats")).doesNotContain("REASON");

        peer.send(
                new DatagramPacket(
                        new byte[3],
                        3,
                        LOOPBACK,
                        ((Medium.Socket) config.ports().getFirst().medium()).listen().port()));

        await().until(() -> output("stats --json").contains("\"malformed\":1"));
        assertThat(output("stats")).containsPattern("\na +frames +malformed +1 +DROP_MALFORMED\n");
        assertThat(output("stats --json"))
                .endsWith(
                        """
                        "syndromes":{"malformed":{"status":"DROPPED","syndrome":"DROP_MALFORMED","code":"0x01000001"}}}
                        """);
        try (var client = ControlClient.connect(config.runDir())) {
            assertThat(Syndromes.byReason().keySet())
                    .containsAll(client.ports().getFirst().refusedDatagrams().keySet());
        }
    }

    @ParameterizedTest
    @CsvSource({"config show", "config show --json"})
    void theRunningConfigIsAFileThatReadsBack(String command) throws Exception {
        assertThat(ConfigReader.parse(output(command), "shown")).isEqualTo(config);

        output("route add 7 --via a");
        assertThat(ConfigReader.parse(output(command), "shown").routes()).hasSize(2);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    route add 1 --via zz | 1 | 'zz' is not a port; the ports are a, @2
                    route add 0x1000000 --via a | 1 | is not a CNA
                    route add 1 --via a --cost x | 1 | the cost 'x'
                    route add 1 --via a --weight 0 | 1 | the weight '0'
                    fault set zz --loss 1% | 1 | 'zz' is not a port
                    fault set a --loss 5 | 1 | loss: '5' is not a percentage
                    fault set a --loss 5% --layer datagram | 1 | has none; use frame
                    fault set @2 --delay 3s --layer datagram | 1 | its link-timeout of 3s; raise
                    fault set a --seed 3 | 2 | name a fault
                    route del 1 | 1 | there is no route to 0x000001
                    route del 0x202 --via @2 | 1 | '@2' does not lead to 0x000202
                    route del 0x202 --via , | 2 | names no port
                    route add 1 | 2 | --via
                    switch set --cpus 1 | 2 | read only at start
                    route | 2 | Missing required subcommand
                    rout list | 2 | Did you mean
                    """)
    void aBadCommandSaysWhyAndChangesNothing(String command, int status, String message) {
        String before = output("config show");

        Result result = run(command);

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).contains(message).doesNotContain("\tat ");
        assertThat(output("config show")).isEqualTo(before);
    }

    @Test
    void aFailureCarriesItsStatusAndSyndrome() {
        assertThat(run("route del 1"))
                .isEqualTo(
                        new Result(
                                1,
                                "",
                                """
                                ubswitch: there is no route to 0x000001; 'ubswitch route list' shows the routes
                                  status NOT_FOUND, syndrome ROUTE_UNKNOWN; see 'ubswitch explain 0x05010007'
                                """));
        assertThat(run("traceroute 7 --json").err())
                .isEqualTo(
                        """
                        {"error":"this switch has no CNA to be the flow's source; name one with --from, or set 'cna' in its config",\
                        "status":"NOT_FOUND","syndrome":"SWITCH_CNA_MISSING","code":"0x0501000B"}
                        """);
        assertThat(run("traceroute 7 --from 8").err()).contains("syndrome DROP_NO_ROUTE");
        assertThat(run("stats --fast").err()).contains("syndrome USAGE_INVALID");
        assertThat(run("stats --fast --json").err())
                .startsWith("{\"error\":\"Unknown option")
                .contains("USAGE_INVALID");

        daemon.close();
        assertThat(run("stats --json").err()).contains("\"syndrome\":\"DAEMON_NOT_RUNNING\"");
    }

    @Test
    void withoutADaemonOnlyTheCheckWorks() throws Exception {
        daemon.close();
        Path wrong = Files.writeString(directory.resolve("wrong.yaml"), "name: a\nspin: 7\n");
        String fault = "spin: '7' is not allowed; use true or false";

        assertThat(execute("stats", "--run-dir", config.runDir().toString()).status()).isEqualTo(3);
        assertThat(execute("config", "check", directory + "/sw.yaml").status()).isZero();
        assertThat(execute("config", "check", wrong.toString()))
                .isEqualTo(
                        new Result(
                                1,
                                "",
                                wrong
                                        + ":2: "
                                        + fault
                                        + "\n"
                                        + "  status INVALID_ARGUMENT, syndrome CONFIG_INVALID; see"
                                        + " 'ubswitch explain 0x05020008'\n"));
        assertThat(execute("config", "check", "--json", wrong.toString()))
                .isEqualTo(
                        new Result(
                                1,
                                "{\"ok\":false,\"faults\":[{\"line\":2,\"message\":\""
                                        + fault
                                        + "\"}],\"status\":\"INVALID_ARGUMENT\",\"syndrome\":\"CONFIG_INVALID\",\"code\":\"0x05020008\"}\n",
                                ""));
    }

    @Test
    void findsTheOneRunningDaemonAndNeverGuesses() throws Exception {
        Path root = directory.resolve("switches");
        List<Path> roots = List.of(directory.resolve("missing"), root);
        Files.createDirectory(root.resolve("stopped"));
        assertThat(DaemonFinder.find(Map.of(), roots)).isEqualTo(config.runDir());

        String second = "{name: b, run-dir: '%s/b', state-dir: '%1$s/b'}".formatted(root);
        try (var _ = Daemon.start(ConfigReader.parse(second, "b"), Pipeline::start)) {
            assertThatThrownBy(() -> DaemonFinder.find(Map.of(), roots))
                    .hasMessageContainingAll("several daemons", root + "/b", root + "/sw");
        }
        daemon.close();
        assertThatThrownBy(() -> DaemonFinder.find(Map.of(), roots))
                .isInstanceOf(NoDaemonException.class);
    }

    @Test
    void theRealCommandObeysTheEnvironmentWritesUtf8AndLoadsNoDaemonLibrary() throws Exception {
        Path classes = directory.resolve("classes.log");
        var command =
                new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-Xlog:class+load:file=" + classes,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "config",
                        "show");
        command.environment()
                .putAll(Map.of("UBSWITCH_RUN_DIR", config.runDir().toString(), "LC_ALL", "C"));

        Process shown = command.start();
        assertThat(shown.getInputStream()).asString(UTF_8).startsWith("name: \"sw-é\"\n");
        assertThat(shown.waitFor()).isZero();
        assertThat(classes)
                .content()
                .contains("ControlClient")
                .doesNotContain("net.openhft", "io.prometheus", "org.slf4j");

        assertThat(command.redirectOutput(Path.of("/dev/full").toFile()).start().waitFor())
                .isEqualTo(1);
        daemon.close();
        assertThat(command.start().waitFor()).isEqualTo(3);
    }
}
