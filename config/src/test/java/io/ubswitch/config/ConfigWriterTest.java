package io.ubswitch.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ConfigWriterTest {
    @Example
    void leavesOutWhatIsUsual() throws Exception {
        String text =
                """
                name: sw1
                run-dir: /r
                state-dir: /s
                queue-timeout: off
                ports:
                  - name: a
                    type: udp
                    listen: "[::1]:1"
                    peer: "[::1]:2"
                routes: []
                """;

        assertThat(ConfigWriter.toYaml(ConfigReader.parse(text, "f"))).isEqualTo(text);
    }

    @Provide
    Arbitrary<List<String>> names() {
        return Arbitraries.oneOf(
                        Arbitraries.of(
                                "null",
                                "~",
                                "off",
                                "007",
                                "1e3",
                                "-",
                                "<<",
                                "a: b",
                                "#",
                                "端口",
                                "😀",
                                "peer: [::1]:1"),
                        Arbitraries.strings()
                                .withCharRange(' ', '~')
                                .excludeChars(',')
                                .ofMinLength(1)
                                .ofMaxLength(8))
                .filter(name -> name.equals(name.strip()))
                .list()
                .uniqueElements()
                .ofMinSize(1)
                .ofMaxSize(5);
    }

    @Property(seed = "1", tries = 500)
    void whatIsWrittenReadsBackEqual(@ForAll("names") List<String> names, @ForAll long seed)
            throws Exception {
        var random = new Random(seed);
        List<PortConfig> ports = new ArrayList<>();
        names.forEach(name -> ports.add(port(name, ports.size(), random)));
        List<Integer> cpus = random.ints(random.nextInt(3), 0, 64).distinct().boxed().toList();
        var config =
                new SwitchConfig(
                        names.getFirst(),
                        random.nextBoolean()
                                ? OptionalInt.of(random.nextInt(1, 1 << 24))
                                : OptionalInt.empty(),
                        Path.of("/run", "x" + names.getLast() + "x").normalize(),
                        Path.of("/state dir"),
                        maybe(random, new HostPort("::1", 9479)),
                        cpus,
                        cpus.size() % 2 == 0 && random.nextBoolean()
                                ? ThreadLayout.STAGES
                                : ThreadLayout.SHARDS,
                        random.nextBoolean(),
                        maybe(random, Duration.ofNanos(random.nextLong(1_000_000, 3_000_000_000L))),
                        random.nextBoolean(),
                        LogLevel.values()[random.nextInt(LogLevel.values().length)],
                        FabricConfig.DEFAULT,
                        ports,
                        routes(names, random));

        assertThat(ConfigReader.parse(ConfigWriter.toYaml(config), "written")).isEqualTo(config);
    }

    private static <T> Optional<T> maybe(Random random, T value) {
        return random.nextBoolean() ? Optional.of(value) : Optional.empty();
    }

    private static PortConfig port(String name, int index, Random random) {
        String host = List.of("127.0.0.1", "fe80::1%eth0", "host-1.example").get(random.nextInt(3));
        var listen = new HostPort(host, 1000 + index);
        var peer = new HostPort(host, 2000 + index);
        if (random.nextBoolean()) {
            return PortConfig.of(
                    name, PortType.RAW, new Medium.Socket(listen, peer, OptionalInt.empty()));
        }
        Duration timeout = Duration.ofMillis(random.nextInt(20, 10_000));
        return new PortConfig(
                name,
                PortType.UDP,
                new Medium.Socket(listen, peer, OptionalInt.of(random.nextInt(576, 9000))),
                new LinkConfig(
                        random.nextInt(1, 17),
                        random.nextBoolean(),
                        timeout,
                        maybe(random, Duration.ofMillis(random.nextInt(5, 100))),
                        maybe(random, Path.of("/etc/link key"))),
                policy(random),
                queues(random),
                new FaultConfig(
                        random.nextBoolean(),
                        random.nextInt(1, 1_000_001),
                        random.nextInt(2) * 1_000_000,
                        random.nextInt(3),
                        random.nextInt(3) * 10_000,
                        Duration.ofNanos(random.nextInt(2) * random.nextLong(timeout.toNanos())),
                        random.nextInt(1 << 30)),
                AdminState.values()[random.nextInt(3)]);
    }

    private static PolicyConfig policy(Random random) {
        List<Npi> held =
                random.ints(random.nextInt(3), 1, 1 << 24)
                        .distinct()
                        .mapToObj(id -> new Npi(id, id % 2 == 0))
                        .toList();
        return new PolicyConfig(
                maybe(random, held),
                maybe(random, new Npi(3, random.nextBoolean())),
                maybe(random, new Npi(4, random.nextBoolean())),
                random.nextBoolean(),
                Map.of(random.nextInt(16), random.nextInt(16)),
                Map.of(random.nextInt(63), random.nextInt(16), 63, 1),
                random.nextBoolean() ? Map.of() : Map.of(0, 1));
    }

    private static QueueConfig queues(Random random) {
        int limit = random.nextInt(64 << 10, 1 << 30);
        int markFrom = random.nextBoolean() ? limit / 64 : random.nextInt(limit);
        int markAll = Math.max(markFrom, random.nextBoolean() ? limit / 8 : random.nextInt(limit));
        return new QueueConfig(
                maybe(random, random.nextLong(1000, 1L << 40)),
                limit,
                List.of(15, random.nextInt(8)),
                Map.of(random.nextInt(8, 15), 3),
                markFrom,
                markAll,
                random.nextBoolean());
    }

    private static List<Route> routes(List<String> ports, Random random) {
        Map<Destination, List<Route>> table = new LinkedHashMap<>();
        for (int i = random.nextInt(8); i > 0; i--) {
            Destination.Kind kind = Destination.Kind.values()[random.nextInt(4)];
            int length = random.nextInt(kind.addressBits() + 1);
            var to =
                    new Destination(
                            kind,
                            leadingBits(random, length),
                            leadingBits(random, length - 64),
                            length);
            for (String port : ports) {
                var route = new Route(to, List.of(port), random.nextInt(3), random.nextInt(1, 3));
                table.put(to, RouteEdits.add(table.getOrDefault(to, List.of()), route));
            }
        }
        return Route.flatten(table);
    }

    private static long leadingBits(Random random, int count) {
        return count <= 0 ? 0 : random.nextLong() << Math.max(0, 64 - count);
    }
}
