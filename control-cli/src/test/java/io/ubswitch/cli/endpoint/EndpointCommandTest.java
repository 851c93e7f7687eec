package io.ubswitch.cli.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.cli.Result;
import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Jfr;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.internal.Insides;
import io.ubswitch.endpoint.service.GroupPolicy;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EndpointCommandTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int TOKEN = 0x5EC2E7AB;

    @TempDir Path directory;
    private Context near;
    private Context far;

    private void open(boolean isNearCallerDriven) throws IOException {
        try (Lab lab = Lab.open()) {
            lab.onFreePorts(
                    free -> {
                        near =
                                new Host("n", 0x101, free.address("n"), free.address("f"))
                                        .context()
                                        .callerDriven(isNearCallerDriven)
                                        .inspectableIn(directory)
                                        .open();
                        far =
                                new Host("f", 0x202, free.address("f"), free.address("n"))
                                        .context()
                                        .inspectableIn(directory)
                                        .open();
                        return far;
                    });
        }
    }

    @AfterEach
    void close() {
        if (near != null) {
            near.close();
            far.close();
        }
    }

    private Result run(String words) {
        String timeout = words.contains("-W") ? "" : " -W 60";
        return Result.execute(
                ("endpoint " + words + timeout + " --inspect-dir " + directory).split(" "));
    }

    private JsonObject show(String name) {
        return Json.parse(run("show --json " + name).out().getBytes(UTF_8));
    }

    @Test
    void aFileInPlaceOfTheDirectoryIsCalledThat() {
        assertThat(Result.execute("endpoint", "list", "--inspect-dir", "pom.xml").err())
                .contains("pom.xml: not a directory");
    }

    /** A write with the wrong token, whose completion is taken. Returns its Jetty. */
    private Jetty failOneWrite() throws Exception {
        far.register(Arena.ofAuto().allocate(4096), TOKEN, Access.READ, Access.WRITE)
                .publish("da\u001b\"ta");
        RemoteSegment remote = near.importSegment(0x202, "da\u001b\"ta", TOKEN + 1, PATIENCE);
        Jfc completions = near.createJfc(32);
        Jetty jetty = near.jetty(completions).sendDepth(8).receiveDepth(4).token(TOKEN).create();
        Segment local = near.register(Arena.ofAuto().allocate(64));
        jetty.postReceive(1, local, 0, 64);
        jetty.postWrite(2, local, 0, remote, 0, 64);
        assertThat(completions.await(new Completion(), PATIENCE)).isTrue();
        return jetty;
    }

    @Test
    void showsBothSidesOfARefusedWriteAndNoToken() throws Exception {
        open(false);
        Jetty jetty = failOneWrite().publish("inbox");
        Jfr member = far.jetty(far.createJfc()).createJfr();
        far.createJettyGroup(GroupPolicy.HASH, TOKEN, List.of(member)).publish("pool");

        JsonObject initiator = show("0X101");
        JsonObject target = show("514");

        assertThat(initiator.objects("ports").getFirst().members())
                .containsEntry("state", "up")
                .containsEntry("neighbour", "endpoint 0x000202");
        assertThat(initiator.objects("jetties").getFirst().members())
                .containsAllEntriesOf(
                        Map.of(
                                "id", (long) jetty.id(),
                                "names", List.of("inbox"),
                                "sends_queued", 0L,
                                "send_depth", 8L,
                                "receives_posted", 1L,
                                "receive_depth", 4L));
        assertThat(initiator.objects("jfcs").getFirst().number("depth")).isEqualTo(32);
        assertThat(initiator.objects("channels").getFirst().number("remote_tpn"))
                .isEqualTo(target.objects("channels").getFirst().number("local_tpn"));
        assertThat(initiator.objects("syndromes").getFirst().members())
                .containsEntry("failed_work", 1L)
                .containsEntry("peer", "0x000202")
                .containsEntry("jetty", (long) jetty.id());
        assertThat(target.objects("syndromes").getFirst().members())
                .containsEntry("syndrome", "TOKEN_VALUE_MISMATCH")
                .containsEntry("count", 1L)
                .containsEntry("peer", "0x000101");
        assertThat(target.objects("groups").getFirst().texts("names")).containsExactly("pool");
        assertThat(target.objects("jetties").getFirst().text("kind")).isEqualTo("jfr");
        String text = run("show 0x202").out();
        assertThat(text).containsPattern(" 4096 +read,write +usable +da\\\\x1b\"ta\n");
        assertThat(text + initiator + target)
                .doesNotContain("" + TOKEN, "" + (TOKEN + 1))
                .doesNotContainIgnoringCase(Integer.toHexString(TOKEN));
    }

    @Test
    void saysWhenACallerDrivenProgramIsNotPolling() throws Exception {
        open(true);
        assertThat(near.isLinkUp()).isFalse();
        near.awaitPeer(0x202, PATIENCE);
        assertThat(near.isLinkUp()).isTrue();

        await().atMost(PATIENCE).until(() -> !show("0x101").flag("polling"));
        assertThat(run("show 0x101").out()).contains("NOT POLLING");
        assertThat(run("list").out())
                .containsPattern("0x000101 +\\d+ +caller +not polling")
                .containsPattern("0x000202 +\\d+ +agent +polling");

        await().atMost(PATIENCE)
                .until(
                        () -> {
                            near.progress();
                            return show("0x101").flag("polling");
                        });
        near.close();
        assertThat(near.isLinkUp()).isFalse();
        assertThat(run("show").out()).startsWith("Endpoint 0x000202");
    }

    @Test
    @Tag("long")
    void saysWhenTheProgramHoldsTheContext() throws Exception {
        open(true);
        Result result = Insides.get().withEngine(near, _ -> run("show 0x101"));

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("inside one call", "ENDPOINT_SILENT");
    }

    @Test
    void tellsAMissingEndpointFromASilentOneAndFromSeveral() throws Exception {
        try (var silent = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            silent.bind(UnixDomainSocketAddress.of(directory.resolve("0x000303.sock")));
            assertThat(run("show -W 0.1").err()).contains("0x000303", "did not answer in time");
        }
        assertThat(run("list --json").out()).isEqualTo("[]\n");
        assertThat(run("show").status()).isEqualTo(3);
        assertThat(run("show").err()).contains("UBSWITCH_INSPECT=1", "ENDPOINT_NOT_FOUND");

        open(false);
        assertThat(run("show").status()).isEqualTo(2);
        assertThat(run("show").err()).contains("name one of 0x000101, 0x000202");
        assertThat(run("show ../x").status()).isEqualTo(2);
    }

    @Test
    void exportsWhatTheManualLists() throws Exception {
        open(false);
        failOneWrite();
        HostPort address;
        try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = new HostPort("127.0.0.1", probe.getLocalPort());
        }
        String page;
        try (var _ =
                EndpointMetrics.serve(
                        address, new EndpointClient(directory, PATIENCE)::summaries)) {
            page = scrape(address);
        }

        assertThat(page)
                .contains(
                        """
                        ubswitch_endpoint_up{endpoint="0x000101",} 1.0
                        ubswitch_endpoint_receives_posted{endpoint="0x000101",} 1.0
                        ubswitch_endpoint_segment_bytes{endpoint="0x000202",} 4096.0
                        ubswitch_endpoint_port_up{endpoint="0x000202",port="0",} 1.0
                        ubswitch_endpoint_refused_requests_total{endpoint="0x000202",} 1.0
                        ubswitch_endpoint_syndromes_total{endpoint="0x000202",syndrome="TOKEN_VALUE_MISMATCH",} 1.0
                        """
                                .split("\n"));
        Path manual = Path.of(System.getProperty("ubswitch.home"), "docs/metrics.md");
        assertThat(namesIn(Files.readString(manual))).isEqualTo(namesIn(page));
    }

    @Test
    @Tag("long")
    void theVariableLetsAnUnchangedProgramBeInspectedAndAHostServesItsOwnMetrics()
            throws Exception {
        try (Lab lab = Lab.open()) {
            FreePorts free = lab.onFreePorts(ports -> ports);
            startWithVariable(lab, free, "read -W 600 --cna 0x101 0x202");
            startWithVariable(lab, free, "host --cna 0x303 --metrics " + free.address("metrics"))
                    .awaitText("ubswitch read");

            await().atMost(PATIENCE).until(() -> run("show 0x101").status() == 0);
            assertThat(scrape(free.address("metrics")))
                    .contains("ubswitch_endpoint_port_up{endpoint=\"0x000303\",port=\"0\",} 0.0")
                    .doesNotContain("0x000101");
        }
    }

    private Child startWithVariable(Lab lab, FreePorts free, String words) throws IOException {
        Path launcher = Path.of(System.getProperty("ubswitch.home"), "bin/ubswitch");
        List<String> command =
                new ArrayList<>(List.of("env", "UBSWITCH_INSPECT=" + directory, "" + launcher));
        command.addAll(List.of(words.split(" ")));
        command.addAll(
                List.of("--listen=" + free.address(words), "--via=" + free.address("nobody")));
        return lab.start(words, command);
    }

    private static String scrape(HostPort address) throws IOException {
        try (var in = URI.create("http://" + address + "/metrics").toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static List<String> namesIn(String text) {
        return Pattern.compile("ubswitch_endpoint_\\w+")
                .matcher(text)
                .results()
                .map(match -> match.group())
                .distinct()
                .sorted()
                .toList();
    }
}
