package io.ubswitch.config;

import java.time.Duration;
import java.util.LinkedHashMap;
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
        Map<String, Object> tree = new LinkedHashMap<>();
        tree.put("name", config.name());
        config.cna().ifPresent(cna -> tree.put("cna", Values.formatCna(cna)));
        tree.put("run-dir", config.runDir().toString());
        tree.put("state-dir", config.stateDir().toString());
        config.metrics().ifPresent(address -> tree.put("metrics", address.toString()));
        putUnless(List.of(), tree, "cpus", config.cpus());
        putUnless(false, tree, "spin", config.spin());
        tree.put("queue-timeout", config.queueTimeout().map(ConfigWriter::duration).orElse("off"));
        tree.put("ports", config.ports().stream().map(ConfigWriter::port).toList());
        tree.put("routes", toTree(config.routes()));
        return tree;
    }

    /** Converts as it is iterated, since a table may be large. */
    public static Iterable<Map<String, Object>> toTree(List<Route> routes) {
        return () -> routes.stream().map(ConfigWriter::route).iterator();
    }

    private static Map<String, Object> route(Route route) {
        Map<String, Object> tree = new LinkedHashMap<>();
        tree.put("to", route.to().toString());
        tree.put("via", route.via());
        tree.put("cost", route.cost());
        return tree;
    }

    private static Map<String, Object> port(PortConfig port) {
        Map<String, Object> tree = new LinkedHashMap<>();
        tree.put("name", port.name());
        tree.put("type", port.type().label());
        tree.put("listen", port.listen().toString());
        tree.put("peer", port.peer().toString());
        port.npi().ifPresent(ids -> tree.put("npi", ids));
        port.rateBitsPerSecond().ifPresent(rate -> tree.put("rate", Quantity.RATE.format(rate)));
        port.mtuBytes().ifPresent(mtu -> tree.put("mtu", mtu));
        putUnless(PortConfig.MAX_LANES, tree, "lanes", port.lanes());
        putUnless(
                duration(PortConfig.DEFAULT_LINK_TIMEOUT),
                tree,
                "link-timeout",
                duration(port.linkTimeout()));
        QueueConfig queues = port.queues();
        putUnless(
                size(QueueConfig.DEFAULT.limitBytes()),
                tree,
                "queue-limit",
                size(queues.limitBytes()));
        putUnless(List.of(), tree, "priority", queues.priority());
        putUnless(Map.of(), tree, "weights", queues.weights());
        QueueConfig defaults = QueueConfig.withLimit(queues.limitBytes());
        putUnless(size(defaults.markFromBytes()), tree, "mark-from", size(queues.markFromBytes()));
        putUnless(size(defaults.markAllBytes()), tree, "mark-all", size(queues.markAllBytes()));
        return tree;
    }

    private static void putUnless(
            Object usual, Map<String, Object> tree, String key, Object value) {
        if (!value.equals(usual)) {
            tree.put(key, value);
        }
    }

    private static String duration(Duration duration) {
        return Quantity.DURATION.format(duration.toNanos());
    }

    private static String size(int bytes) {
        return Quantity.SIZE.format(bytes);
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

    private static String inline(Object value) {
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
