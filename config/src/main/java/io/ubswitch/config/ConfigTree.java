package io.ubswitch.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads maps and lists, such as {@link ConfigWriter#toTree} makes, as a file would be read. */
public final class ConfigTree {
    private static final String PORTS = "ports";

    private ConfigTree() {}

    /**
     * There are no lines, so a fault's line is its port's place in the list, counted from 1, and 0
     * for a fault outside the ports.
     */
    public static SwitchConfig read(Map<String, ?> tree, String source) throws ConfigException {
        List<?> ports = tree.get(PORTS) instanceof List<?> list ? list : List.of();
        List<YamlNode> numbered = new ArrayList<>();
        for (Object port : ports) {
            numbered.add(node(numbered.size() + 1, port));
        }
        List<YamlNode.Entry> entries = new ArrayList<>();
        tree.forEach(
                (key, value) ->
                        entries.add(
                                new YamlNode.Entry(
                                        0,
                                        key,
                                        key.equals(PORTS)
                                                ? new YamlNode.Sequence(0, numbered)
                                                : node(0, value))));
        var faults = new Faults(place -> "on port " + nameOf(ports.get(place - 1)));
        var fields = new Fields(new YamlNode.Mapping(0, entries), ConfigReader.KEYS, faults);
        SwitchConfig config = new ConfigReader(Path.of("")).read(fields);
        if (faults.count() > 0) {
            throw new ConfigException(source, faults.inLineOrder());
        }
        return config;
    }

    private static String nameOf(Object port) {
        return Values.quote(String.valueOf(((Map<?, ?>) port).get("name")));
    }

    private static YamlNode node(int line, Object value) {
        if (value instanceof Map<?, ?> members) {
            List<YamlNode.Entry> entries = new ArrayList<>();
            members.forEach(
                    (key, item) ->
                            entries.add(
                                    new YamlNode.Entry(line, key.toString(), node(line, item))));
            return new YamlNode.Mapping(line, List.copyOf(entries));
        }
        if (value instanceof Iterable<?> items) {
            List<YamlNode> nodes = new ArrayList<>();
            items.forEach(item -> nodes.add(node(line, item)));
            return new YamlNode.Sequence(line, List.copyOf(nodes));
        }
        return new YamlNode.Scalar(line, value.toString());
    }
}
