package io.ubswitch.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.config.HostPort;
import io.ubswitch.lab.Lab;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real Prometheus server on loopback, with the config and the rules that the project ships. */
record Prometheus(HostPort address) {
    static final Path FILES = Path.of(System.getProperty("ubswitch.home"), "deploy/monitoring");

    static Prometheus start(Lab lab, HostPort address, HostPort daemon, HostPort endpoints)
            throws IOException {
        Path config = lab.directory().resolve("prometheus.yml");
        Files.writeString(
                config,
                Files.readString(FILES.resolve("prometheus.yml"))
                        .replace("15s", "1s")
                        .replace("alerts.yml", FILES.resolve("alerts.yml").toString())
                        .replace("127.0.0.1:9479", daemon.toString())
                        .replace("127.0.0.1:9480", endpoints.toString()));
        var server =
                lab.start(
                        "prometheus",
                        List.of(
                                "prometheus",
                                "--config.file=" + config,
                                "--storage.tsdb.path=" + lab.directory().resolve("tsdb"),
                                "--web.listen-address=" + address));
        server.awaitReady(() -> server.errors().contains("Server is ready"));
        return new Prometheus(address);
    }

    static void assumeInstalled(String program) {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(":"))
                        .anyMatch(directory -> Files.isExecutable(Path.of(directory, program))),
                program + " is not installed");
    }

    /** Runs promtool among the shipped files, and returns what it says. It must find no fault. */
    static String promtool(String input, String... arguments) throws Exception {
        assumeInstalled("promtool");
        List<String> command = new ArrayList<>(List.of(arguments));
        command.addFirst("promtool");
        Process tool =
                new ProcessBuilder(command)
                        .directory(FILES.toFile())
                        .redirectErrorStream(true)
                        .start();
        try (OutputStream in = tool.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
        assertThat(tool.waitFor()).as(output).isZero();
        return output;
    }

    static String get(HostPort server, String path) throws IOException {
        try (InputStream in = URI.create("http://" + server + path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** The value of each series that the expression gives. */
    List<Double> query(String expression) throws IOException {
        return api("query?query=" + URLEncoder.encode(expression, UTF_8))
                .get("result")
                .valueStream()
                .map(series -> series.get("value").get(1).asString())
                .map(value -> Double.valueOf(value.replace("Inf", "Infinity")))
                .toList();
    }

    List<JsonNode> rules() throws IOException {
        return api("rules")
                .get("groups")
                .valueStream()
                .flatMap(group -> group.get("rules").valueStream())
                .toList();
    }

    private JsonNode api(String request) throws IOException {
        return JsonMapper.shared().readTree(get(address, "/api/v1/" + request)).get("data");
    }
}
