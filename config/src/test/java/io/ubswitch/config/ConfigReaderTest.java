package io.ubswitch.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigReaderTest {
    static final String CLEAN =
            """
            name: sw1
            cna: 0x000100
            run-dir: /run/x
            state-dir: /var/x
            metrics: 127.0.0.1:9479
            cpus: [1, 2]
            queue-timeout: 500ms
            ports:
              - name: a
                type: raw
                listen: 127.0.0.1:9000
                peer: 127.0.0.1:9001
                npi: [1, 7]
                rate: 100mbit
              - name: "2"
                listen: "[::1]:9002"
                peer: host-b:9003
            routes:
              - to: 0x000202
                via: [a, "2"]
                cost: 1
              - to: default
                via: [a]
            """;

    private static final Path EXAMPLES =
            Path.of(System.getProperty("ubswitch.home"), "config/examples");

    @TempDir Path directory;

    private static SwitchConfig parse(String text) throws ConfigException {
        return ConfigReader.parse(text, "test.yaml");
    }

    @Test
    void readsEveryValue() throws Exception {
        var raw =
                new PortConfig(
                        "a",
                        PortType.RAW,
                        new Medium.Socket(
                                new HostPort("127.0.0.1", 9000),
                                new HostPort("127.0.0.1", 9001),
                                OptionalInt.empty()),
                        LinkConfig.DEFAULT,
                        new PolicyConfig(
                                Optional.of(List.of(new Npi(1, false), new Npi(7, false))),
                                Optional.empty(),
                                Optional.empty(),
                                false,
                                Map.of(),
                                Map.of(),
                                Map.of()),
                        new QueueConfig(
                                Optional.of(100_000_000L),
                                2 << 20,
                                List.of(),
                                Map.of(),
                                32 << 10,
                                256 << 10,
                                false),
                        FaultConfig.NONE,
                        AdminState.UP);
        var udp =
                PortConfig.of(
                        "2",
                        PortType.UDP,
                        new Medium.Socket(
                                new HostPort("::1", 9002),
                                new HostPort("host-b", 9003),
                                OptionalInt.empty()));

        assertThat(parse(CLEAN))
                .isEqualTo(
                        new SwitchConfig(
                                "sw1",
                                OptionalInt.of(0x100),
                                Path.of("/run/x"),
                                Path.of("/var/x"),
                                Optional.of(new HostPort("127.0.0.1", 9479)),
                                List.of(1, 2),
                                ThreadLayout.SHARDS,
                                false,
                                Optional.of(Duration.ofMillis(500)),
                                false,
                                LogLevel.INFO,
                                FabricConfig.DEFAULT,
                                List.of(raw, udp),
                                List.of(
                                        new Route(Destination.cna(0x202), List.of("a", "2"), 1),
                                        new Route(Destination.DEFAULT, List.of("a"), 1))));
    }

    @Test
    void onlyTheNameIsRequired() throws Exception {
        SwitchConfig config = parse("name: sw1");

        assertThat(config.ports()).isEmpty();
        assertThat(config.metrics()).isEmpty();
        assertThat(config.queueTimeout()).contains(Duration.ofMillis(500));
        assertThat(config.runDir().toString()).endsWith("/ubswitch/sw1");
        assertThat(parse("name: sw1\ncpus: []\nports: []\nroutes:\n")).isEqualTo(config);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    cna: 0x000100 | cna: 256
                    cna: 0x000100 | CNA: "0X100"
                    run-dir: | run_dir:
                    /var/x | /var/y/../x/
                    127.0.0.1:9479 | 9479
                    [1, 2] | 1-2
                    [1, 2] | 1, 2
                    500ms | 0.5 s
                    type: raw | type: RAW
                    100mbit | 100Mbit
                    100mbit | 0.1 Gbps
                    100mbit | 12.5 MB/s
                    name: "2" | name: 2
                    "[::1]:9002" | [0:0::1]:9002
                    host-b | HOST-B
                    to: 0x000202 | to: 514
                    to: 0x000202 | to: 0X0202
                    peer: host-b:9003 | peer: host-b:9003 # spine
                    to: 0x000202 | to: 0x202/24
                    [a, "2"] | a,2
                    via: [a] | via: a
                    to: default | to: Default
                    cost: 1 | cost:
                    cost: 1 | weight: 1
                    [1, 7] | 1, 7/HIGH
                    """)
    void looseValuesReadAsMeant(String clean, String loose) throws Exception {
        assertThat(CLEAN).contains(clean);
        assertThat(parse(CLEAN.replace(clean, loose))).isEqualTo(parse(CLEAN));
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,true",
        "UTF-16LE,true",
        "UTF-16BE,true",
        "UTF-16LE,false",
        "UTF-32BE,true",
        "ISO-8859-1,false"
    })
    void readsWhatWindowsEditorsSave(String charset, boolean byteOrderMark) throws Exception {
        String text = (byteOrderMark ? "\uFEFF" : "") + "# café\n\n" + CLEAN.replace(": ", ":\t");
        Path file = directory.resolve("sw.yaml");
        Files.writeString(file, text.replace("\n", " \r\n"), Charset.forName(charset));

        assertThat(ConfigReader.read(file)).isEqualTo(parse(CLEAN));
    }

    @Test
    void relativeDirectoriesAreBesideTheFile() throws Exception {
        Path file = Files.writeString(directory.resolve("sw.yaml"), "name: a\nrun-dir: run\n");

        assertThat(ConfigReader.read(file).runDir()).isEqualTo(directory.resolve("run"));
    }

    @Test
    void unitsAndTypesIgnoreLetterCase() throws Exception {
        PortConfig port =
                parse("{name: s, ports: [{name: a, type: UDP, listen: 1, peer: 2, rate: 1 Gbps}]}")
                        .ports()
                        .getFirst();

        assertThat(port.type()).isEqualTo(PortType.UDP);
        assertThat(port.queues().rateBitsPerSecond()).contains(1_000_000_000L);
    }

    @Test
    void offDisables() throws Exception {
        SwitchConfig config = parse("name: a\nqueue-timeout: off\nmetrics: Off\n");

        assertThat(config.queueTimeout()).isEmpty();
        assertThat(config.metrics()).isEmpty();
    }

    @Test
    void theExamplesAreValid() throws Exception {
        assertThat(ConfigReader.read(EXAMPLES.resolve("loopback.yaml")).routes()).hasSize(3);

        PortConfig fromTemplate = ConfigReader.read(EXAMPLES.resolve("leaf.yaml")).ports().get(2);
        assertThat(fromTemplate.name()).isEqualTo("spine2");
        assertThat(fromTemplate.queues())
                .isEqualTo(
                        new QueueConfig(
                                Optional.empty(),
                                4 << 20,
                                List.of(3),
                                Map.of(0, 1, 1, 4),
                                64 << 10,
                                512 << 10,
                                true));
        assertThat(fromTemplate.link())
                .isEqualTo(
                        new LinkConfig(
                                4,
                                true,
                                Duration.ofSeconds(1),
                                Optional.of(Duration.ofMillis(30)),
                                Optional.of(Path.of("/etc/ubswitch/spine.key"))));
    }

    @Test
    void defaultDirectoriesFollowXdgAndANameIsNeverAPath() {
        var withRuntime =
                DefaultDirectories.forOrdinaryUser(Map.of("HOME", "/h", "XDG_RUNTIME_DIR", "/r"));
        var without = DefaultDirectories.forOrdinaryUser(Map.of("HOME", "/h"));

        assertThat(withRuntime.runDir("a")).isEqualTo(Path.of("/r/ubswitch/a"));
        assertThat(without.runDir("a")).isEqualTo(Path.of("/h/.local/state/ubswitch/a"));
        assertThat(withRuntime.runDir("../b")).isEqualTo(Path.of("/r/ubswitch/%2E.%2Fb"));
    }

    @ParameterizedTest
    @CsvSource({
        "514, 0x000202",
        "0x200/16, 0x000200/16",
        "10.1.2.3, 10.1.2.3/32",
        "0.0.0.0/0, 0.0.0.0/0",
        "FD00:0:0:0::/64, fd00::/64",
        "1:0:0:2:0:0:0:3, 1:0:0:2::3/128",
        "::ffff:1.2.3.4, ::ffff:102:304/128"
    })
    void destinationsHaveOneWrittenForm(String typed, String written) {
        assertThat(Destination.parse(typed)).hasToString(written);
    }
}
