package io.ubswitch.config;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Writes a config so that {@link ConfigReader} reads it back equal. */
public final class ConfigWriter {
    /** Text that needs no quotes, in a block or between brackets. */
    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i)null$)[\\w/](?:[\\w/.:-]*[\\w/])?");

    private ConfigWriter() {}

    public static String toYaml(SwitchConfig config) {
        return toYaml(toTree(config));
    }

    /** The file's keys and values as maps, iterables, strings, numbers and booleans. */
    public static Map<String, Object> toTree(SwitchConfig config) {
        var tree = new Tree();
        tree.put("name", config.name());
        config.cna().ifPresent(cna -> tree.put("cna", Values.formatCna(cna)));
        tree.put("run-dir", config.runDir().toString());
        tree.put("state-dir", config.stateDir().toString());
        config.metrics().ifPresent(address -> tree.put("metrics", address.toString()));
        tree.putUnless(List.of(), "cpus", config.cpus());
        tree.putUnless(ThreadLayout.SHARDS, "layout", config.layout(), ThreadLayout::label);
        tree.putUnless(false, "spin", config.spin());
        tree.put("queue-timeout", Values.formatOrOff(config.queueTimeout()));
        tree.putUnless(false, "adaptive", config.isAdaptive());
        tree.putUnless(LogLevel.DEFAULT, "log-level", config.logLevel(), LogLevel::label);
        FabricKeys.write(config.fabric(), tree);
        tree.put("ports", config.ports().stream().map(ConfigWriter::port).toList());
        tree.put("routes", toTree(config.routes()));
        return tree.values();
    }

    /** Converts as it is iterated, since a table may be large. */
    public static Iterable<Map<String, Object>> toTree(List<Route> routes) {
        return () -> routes.stream().map(ConfigWriter::route).iterator();
    }

    private static Map<String, Object> route(Route route) {
        var tree = new Tree();
        tree.put("to", route.to().toString());
        tree.put("via", route.via());
        tree.put("cost", route.cost());
        tree.putUnless(Route.DEFAULT_WEIGHT, "weight", route.weight());
        return tree.values();
    }

    private static Map<String, Object> port(PortConfig port) {
        var tree = new Tree();
        tree.put("name", port.name());
        tree.put("type", port.type().label());
        tree.putUnless(AdminState.UP, "admin", port.admin(), AdminState::label);
        switch (port.medium()) {
            case Medium.Aeron aeron -> AeronKeys.write(aeron, tree);
            case Medium.Socket socket -> SocketKeys.write(socket, tree);
            case Medium.Device device -> DeviceKeys.write(device, tree);
        }
        LinkKeys.write(port.link(), tree);
        PolicyKeys.write(port.policy(), port.type(), tree);
        QueueKeys.write(port.queues(), tree);
        tree.putUnless(Map.of(), "faults", FaultKeys.write(port.faults()));
        return tree.values();
    }

    /** Lays out the result of {@link #toTree(SwitchConfig)}. */
    public static String toYaml(Map<String, ?> tree) {
        StringBuilder yaml = new StringBuilder();
        tree.forEach(
                (key, value) -> {
                    yaml.append(key).append(':');
                    if (value instanceof Iterable<?> items
                            && items.iterator().hasNext()
                            && items.iterator().next() instanceof Map) {
                        yaml.append('\n');
                        items.forEach(item -> appendEntry(yaml, (Map<?, ?>) item));
                    } else {
                        yaml.append(' ').append(inline(value)).append('\n');
                    }
                });
        return yaml.toString();
    }

    private static void appendEntry(StringBuilder yaml, Map<?, ?> entry) {
        String indent = "  - ";
        for (Map.Entry<?, ?> field : entry.entrySet()) {
            yaml.append(indent)
                    .append(field.getKey())
                    .append(": ")
                    .append(inline(field.getValue()))
                    .append('\n');
            indent = "    ";
        }
    }

    static String inline(Object value) {
        if (value instanceof Iterable<?> items) {
            var list = new StringJoiner(", ", "[", "]");
            items.forEach(item -> list.add(inline(item)));
            return list.toString();
        }
        if (value instanceof Map<?, ?> map) {
            var pairs = new StringJoiner(", ", "{", "}");
            map.forEach((key, item) -> pairs.add(key + ": " + inline(item)));
            return pairs.toString();
        }
        String text = value.toString();
        // Names and paths hold no control character, so these are all the escapes there are.
        return PLAIN.matcher(text).matches()
                ? text
                : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
