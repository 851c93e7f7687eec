package io.ubswitch.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * The keys {@code guid} and {@code fabric-manager}, and the latter's keys as a file of their own.
 */
public final class FabricKeys {
    public static final String MANAGER = "fabric-manager";
    private static final List<String> MANAGER_KEYS =
            List.of("sweep", "routing", "admit", "nodes", "ipv4-network", "ipv6-network");
    private static final List<String> NODE_KEYS = List.of("name", "guid", "cna", "upi");
    private static final Duration MIN_SWEEP = Duration.ofMillis(100);
    private static final Duration MAX_SWEEP = Duration.ofHours(1);
    private static final int MAX_NODES = 32_768;
    private static final int LAST_UPI = 0x7FFE;
    private static final int TYPE_DIGIT = 9;

    private FabricKeys() {}

    /** Reads the file of a manager that runs on its own. */
    public static ManagerConfig readManager(Path file) throws ConfigException {
        return new YamlFile<>("manager", MANAGER_KEYS, "routing: layered", FabricKeys::manager)
                .read(file);
    }

    /** The label of the engine that is so named. */
    public static String engine(String text) {
        return ManagerConfig.engineNamed(text)
                .orElseThrow(
                        () ->
                                new InvalidValueException(
                                        text,
                                        "is not a routing engine; use "
                                                + String.join(", ", ManagerConfig.ENGINES)));
    }

    static FabricConfig read(Fields fields) {
        Optional<ManagerConfig> manager;
        if (fields.node(MANAGER).orElse(null) instanceof YamlNode.Scalar) {
            manager =
                    fields.value(MANAGER, Values::flag)
                            .filter(on -> on)
                            .map(_ -> ManagerConfig.DEFAULT);
        } else if (fields.has(MANAGER) || fields.isBlank(MANAGER)) {
            manager =
                    fields.within(MANAGER, MANAGER_KEYS)
                            .map(FabricKeys::manager)
                            .or(() -> Optional.of(ManagerConfig.DEFAULT));
        } else {
            manager = Optional.empty();
        }
        return new FabricConfig(fields.value("guid", FabricKeys::switchGuid), manager);
    }

    static void write(FabricConfig config, Tree tree) {
        config.guid().ifPresent(guid -> tree.put("guid", guid));
        config.manager()
                .map(FabricKeys::write)
                .ifPresent(keys -> tree.put(MANAGER, keys.isEmpty() ? true : keys));
    }

    private static ManagerConfig manager(Fields fields) {
        ManagerConfig usual = ManagerConfig.DEFAULT;
        List<ManagerConfig.Node> nodes = new ArrayList<>();
        Map<String, Integer> linesSeen = new HashMap<>();
        fields.forEach("nodes", NODE_KEYS, MAX_NODES, entry -> nodes.add(node(entry, linesSeen)));
        return new ManagerConfig(
                fields.value("routing", FabricKeys::engine).orElse(usual.engine()),
                fields.value("sweep", FabricKeys::sweep).orElse(usual.sweep()),
                fields.value("admit", text -> Values.choice(text, "all", "listed").equals("all"))
                        .orElse(usual.admitsAll()),
                nodes,
                fields.value("ipv4-network", text -> network(text, usual.ipv4Network()))
                        .orElse(usual.ipv4Network()),
                fields.value("ipv6-network", text -> network(text, usual.ipv6Network()))
                        .orElse(usual.ipv6Network()));
    }

    private static ManagerConfig.Node node(Fields fields, Map<String, Integer> linesSeen) {
        if (!fields.has("guid") && !fields.has("cna")) {
            fields.require("name", "h1");
        }
        return new ManagerConfig.Node(
                unique(fields, "name", Values::name, linesSeen),
                unique(fields, "guid", FabricKeys::guid, linesSeen),
                unique(fields, "cna", ConfigReader::ownCna, linesSeen)
                        .map(OptionalInt::of)
                        .orElse(OptionalInt.empty()),
                fields.value("upi", text -> Values.integer(text, 1, LAST_UPI))
                        .orElse(ManagerConfig.DEFAULT_UPI));
    }

    private static <T> Optional<T> unique(
            Fields fields, String key, Function<String, T> parser, Map<String, Integer> linesSeen) {
        return fields.value(
                key,
                text -> {
                    T value = parser.apply(text);
                    Integer line = linesSeen.putIfAbsent(key + " " + value, fields.lineOf(key));
                    if (line != null) {
                        throw new InvalidValueException(
                                text,
                                "is taken " + fields.place(line) + "; give each node its own");
                    }
                    return value;
                });
    }

    private static Duration sweep(String text) {
        Duration sweep = Values.duration(text, MIN_SWEEP);
        if (sweep.compareTo(MAX_SWEEP) > 0) {
            throw new InvalidValueException(text, "is too long; the limit is an hour");
        }
        return sweep;
    }

    private static Destination network(String text, Destination example) {
        Destination network = Destination.parse(text);
        if (network.kind() != example.kind() || network.prefixLength() != example.prefixLength()) {
            throw new InvalidValueException(
                    text, "does not leave exactly 24 bits for the CNA; write it as in " + example);
        }
        return network;
    }

    private static String guid(String text) {
        String digits = text.toLowerCase(Locale.ROOT).replaceAll("^0x|[-:]", "");
        if (!digits.matches("[0-9a-f]{32}") || digits.matches("0+|f{28}.*")) {
            throw new InvalidValueException(
                    text, "is not a GUID; write 32 hexadecimal digits, as 'fabric show' does");
        }
        return digits;
    }

    private static String switchGuid(String text) {
        String guid = guid(text);
        if (guid.charAt(TYPE_DIGIT) != '3' && guid.charAt(TYPE_DIGIT) != '4') {
            throw new InvalidValueException(
                    text, "is not a switch's GUID; its tenth digit, the type, must be 3 or 4");
        }
        return guid;
    }

    private static Map<String, Object> write(ManagerConfig config) {
        ManagerConfig usual = ManagerConfig.DEFAULT;
        var tree = new Tree();
        tree.putUnless(usual.engine(), "routing", config.engine());
        tree.putUnless(
                usual.sweep(),
                "sweep",
                config.sweep(),
                sweep -> Values.formatOrOff(Optional.of(sweep)));
        tree.putUnless(true, "admit", config.admitsAll(), _ -> "listed");
        tree.putUnless(usual.ipv4Network(), "ipv4-network", config.ipv4Network(), String::valueOf);
        tree.putUnless(usual.ipv6Network(), "ipv6-network", config.ipv6Network(), String::valueOf);
        tree.putUnless(List.of(), "nodes", config.nodes().stream().map(FabricKeys::write).toList());
        return tree.values();
    }

    private static Map<String, Object> write(ManagerConfig.Node node) {
        var tree = new Tree();
        node.name().ifPresent(name -> tree.put("name", name));
        node.guid().ifPresent(guid -> tree.put("guid", guid));
        node.cna().ifPresent(cna -> tree.put("cna", Values.formatCna(cna)));
        tree.putUnless(ManagerConfig.DEFAULT_UPI, "upi", node.upi());
        return tree.values();
    }
}
