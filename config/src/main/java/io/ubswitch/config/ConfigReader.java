package io.ubswitch.config;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Reads and validates a config file, reporting every fault at once. */
public final class ConfigReader {
    private static final int MAX_CPU = 4095;
    private static final Duration MIN_QUEUE_TIMEOUT = Duration.ofMillis(1);
    static final List<String> KEYS =
            List.of(
                    "name",
                    "cna",
                    "run-dir",
                    "state-dir",
                    "metrics",
                    "cpus",
                    "layout",
                    "spin",
                    "queue-timeout",
                    "adaptive",
                    "log-level",
                    "guid",
                    "fabric-manager",
                    "ports",
                    "routes");

    private final Path baseDir;

    ConfigReader(Path baseDir) {
        this.baseDir = baseDir;
    }

    /** Relative paths in the file are taken from the file's own directory. */
    public static SwitchConfig read(Path file) throws ConfigException {
        Path baseDir =
                Files.isRegularFile(file) ? file.toAbsolutePath().resolveSibling("") : Path.of("");
        return format(baseDir).read(file);
    }

    /** Reads text that did not come from a file; {@code source} names it in messages. */
    public static SwitchConfig parse(String text, String source) throws ConfigException {
        return format(Path.of("")).parse(text, source);
    }

    private static YamlFile<SwitchConfig> format(Path baseDir) {
        return new YamlFile<>("config", KEYS, "name: sw1", new ConfigReader(baseDir)::read);
    }

    SwitchConfig read(Fields fields) {
        fields.require("name", "sw1");
        String name = fields.value("name", Values::name).orElse("");
        PortsReader ports = new PortsReader(this::path);
        fields.forEach("ports", PortsReader.KEYS, SwitchConfig.MAX_PORTS, ports::read);
        RoutesReader routes = new RoutesReader(ports.names());
        fields.forEach("routes", RoutesReader.KEYS, SwitchConfig.MAX_ROUTES, routes::read);
        List<Integer> cpus =
                fields.values("cpus", ConfigReader::cpuRange).stream()
                        .flatMap(List::stream)
                        .distinct()
                        .toList();
        ThreadLayout layout =
                fields.value("layout", ThreadLayout::parse).orElse(ThreadLayout.SHARDS);
        if (layout == ThreadLayout.STAGES && cpus.size() % 2 != 0) {
            fields.fault(
                    "layout",
                    "'stages' needs an even number of cpus, and there %s; add one, or use 'shards'"
                            .formatted(cpus.size() == 1 ? "is 1" : "are " + cpus.size()));
        }
        DefaultDirectories defaults = DefaultDirectories.forThisUser();
        return new SwitchConfig(
                name,
                fields.value("cna", ConfigReader::ownCna)
                        .map(OptionalInt::of)
                        .orElse(OptionalInt.empty()),
                fields.value("run-dir", this::path).orElse(defaults.runDir(name)),
                fields.value("state-dir", this::path).orElse(defaults.stateDir(name)),
                fields.value("metrics", Values.unlessOff(HostPort::parse)).orElse(Optional.empty()),
                cpus,
                layout,
                fields.value("spin", Values::flag).orElse(false),
                fields.value("queue-timeout", text -> Values.durationOrOff(text, MIN_QUEUE_TIMEOUT))
                        .orElse(Optional.of(SwitchConfig.DEFAULT_QUEUE_TIMEOUT)),
                fields.value("adaptive", Values::flag).orElse(false),
                fields.value("log-level", LogLevel::parse).orElse(LogLevel.DEFAULT),
                FabricKeys.read(fields),
                ports.ports(),
                routes.routes());
    }

    static int ownCna(String text) {
        int cna = Values.cna(text);
        if (cna == 0) {
            // Section D.5.5.
            throw new InvalidValueException(
                    text, "means unassigned; use 0x000001 to 0xffffff, or leave the key out");
        }
        return cna;
    }

    private Path path(String text) {
        if (text.isEmpty() || text.codePoints().anyMatch(Values::isInvisible)) {
            throw new InvalidValueException(text, "is not a path; give one, or leave the key out");
        }
        try {
            Path path =
                    text.startsWith("~/")
                            ? DefaultDirectories.home(System.getenv())
                                    .resolve("." + text.substring(1))
                            : baseDir.resolve(text);
            return path.toAbsolutePath().normalize();
        } catch (InvalidPathException _) {
            throw new InvalidValueException(
                    text, "is not a path in this locale; use ASCII, or set LANG=C.UTF-8");
        }
    }

    /** One CPU, or a range such as 2-5. */
    private static List<Integer> cpuRange(String text) {
        int dash = text.indexOf('-', 1);
        int first = Values.integer(dash < 0 ? text : text.substring(0, dash), 0, MAX_CPU);
        int last = dash < 0 ? first : Values.integer(text.substring(dash + 1), first, MAX_CPU);
        return IntStream.rangeClosed(first, last).boxed().toList();
    }
}
