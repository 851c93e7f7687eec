package io.ubswitch.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads and validates a config file, reporting every fault at once. */
public final class ConfigReader {
    private static final int MAX_FILE_BYTES = 256 << 20;
    private static final int MAX_CPU = 4095;
    private static final Duration MIN_QUEUE_TIMEOUT = Duration.ofMillis(1);
    private static final List<String> KEYS =
            List.of(
                    "name",
                    "cna",
                    "run-dir",
                    "state-dir",
                    "metrics",
                    "cpus",
                    "spin",
                    "queue-timeout",
                    "adaptive",
                    "ports",
                    "routes");

    private final Path baseDir;
    private final Faults faults;

    private ConfigReader(Path baseDir, Faults faults) {
        this.baseDir = baseDir;
        this.faults = faults;
    }

    /** Relative paths in the file are taken from the file's own directory. */
    public static SwitchConfig read(Path file) throws ConfigException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_FILE_BYTES + 1);
        } catch (IOException e) {
            throw wholeFile(file, "cannot read the config file: " + FileErrors.reason(e));
        }
        if (bytes.length > MAX_FILE_BYTES) {
            throw wholeFile(
                    file,
                    "the file is too large; the limit is " + Quantity.SIZE.format(MAX_FILE_BYTES));
        }
        Path baseDir =
                Files.isRegularFile(file) ? file.toAbsolutePath().resolveSibling("") : Path.of("");
        return parse(ConfigText.decode(bytes), file.toString(), baseDir);
    }

    private static ConfigException wholeFile(Path file, String message) {
        return new ConfigException(file.toString(), List.of(new Fault(0, message)));
    }

    /** Reads text that did not come from a file; {@code source} names it in messages. */
    public static SwitchConfig parse(String text, String source) throws ConfigException {
        return parse(text, source, Path.of(""));
    }

    private static SwitchConfig parse(String rawText, String source, Path baseDir)
            throws ConfigException {
        String text = ConfigText.normalise(rawText);
        List<Integer> tabLines = ConfigText.linesWithTabs(text);
        Faults faults = tabLines.isEmpty() ? new Faults() : faultsBehindTabs(text, baseDir);
        for (int line : tabLines) {
            faults.add(line, "a tab indents this line, which YAML forbids; indent with spaces");
        }
        if (tabLines.isEmpty()) {
            try {
                SwitchConfig config = new ConfigReader(baseDir, faults).read(YamlTree.parse(text));
                if (faults.count() == 0) {
                    return config;
                }
            } catch (YamlTree.SyntaxException e) {
                faults.add(e.line, String.valueOf(e.getMessage()));
            }
        }
        throw new ConfigException(source, faults.inLineOrder());
    }

    /** The other faults of a file with tabs, at the tab width that makes most sense of it. */
    private static Faults faultsBehindTabs(String text, Path baseDir) {
        return Stream.of(2, 4, 8)
                .flatMap(
                        width -> faultsIfYaml(ConfigText.expandTabs(text, width), baseDir).stream())
                .min(Comparator.comparingInt(Faults::count))
                .orElseGet(Faults::new);
    }

    private static Optional<Faults> faultsIfYaml(String text, Path baseDir) {
        try {
            Faults faults = new Faults();
            new ConfigReader(baseDir, faults).read(YamlTree.parse(text));
            return Optional.of(faults);
        } catch (YamlTree.SyntaxException _) {
            return Optional.empty();
        }
    }

    /** The result means something only if no fault was found. */
    private SwitchConfig read(YamlNode root) throws YamlTree.SyntaxException {
        if (!(root instanceof YamlNode.Mapping mapping)) {
            throw new YamlTree.SyntaxException(
                    root.line(),
                    "found "
                            + root.describe()
                            + "; a config is 'key: value' lines, at least 'name: sw1'");
        }
        Fields fields = new Fields(mapping, KEYS, faults);
        fields.require("name", "sw1");
        String name = fields.value("name", Values::name).orElse("");
        PortsReader ports = new PortsReader(this::path);
        fields.forEach("ports", PortsReader.KEYS, SwitchConfig.MAX_PORTS, ports::read);
        RoutesReader routes = new RoutesReader(ports.names());
        fields.forEach("routes", RoutesReader.KEYS, SwitchConfig.MAX_ROUTES, routes::read);
        DefaultDirectories defaults = DefaultDirectories.forThisUser();
        return new SwitchConfig(
                name,
                fields.value("cna", ConfigReader::ownCna)
                        .map(OptionalInt::of)
                        .orElse(OptionalInt.empty()),
                fields.value("run-dir", this::path).orElse(defaults.runDir(name)),
                fields.value("state-dir", this::path).orElse(defaults.stateDir(name)),
                fields.value("metrics", Values.unlessOff(HostPort::parse)).orElse(Optional.empty()),
                fields.values("cpus", ConfigReader::cpuRange).stream()
                        .flatMap(List::stream)
                        .distinct()
                        .toList(),
                fields.value("spin", Values::flag).orElse(false),
                fields.value("queue-timeout", text -> Values.durationOrOff(text, MIN_QUEUE_TIMEOUT))
                        .orElse(Optional.of(SwitchConfig.DEFAULT_QUEUE_TIMEOUT)),
                fields.value("adaptive", Values::flag).orElse(false),
                ports.ports(),
                routes.routes());
    }

    private static int ownCna(String text) {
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
