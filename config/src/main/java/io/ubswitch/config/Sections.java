package io.ubswitch.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The part of a config that is not routes and can change at run time, as {@link ConfigWriter}
 * writes it, with every scalar as text. There is a section under each port's name, and one under
 * {@link #SWITCH}, whose key {@code ports} gives the ports' order.
 */
public final class Sections {
    /** No port has this name. */
    public static final String SWITCH = "";

    static final String PORTS = "ports";

    private Sections() {}

    public static Map<String, Map<String, Object>> of(SwitchConfig config) {
        Map<String, Object> tree = treeOf(config);
        Map<String, Map<String, Object>> sections = new LinkedHashMap<>();
        sections.put(SWITCH, tree);
        for (Object port : (List<?>) tree.getOrDefault(PORTS, List.of())) {
            Map<String, Object> keys = asText((Map<?, ?>) port);
            sections.put(String.valueOf(keys.remove("name")), keys);
        }
        Keys.AT_START.forEach(key -> tree.remove(key.name()));
        tree.put(PORTS, config.portNames());
        return sections;
    }

    /** Validates sections. The keys that are read only at start come from {@code started}. */
    public static SwitchConfig read(Map<String, Map<String, Object>> sections, SwitchConfig started)
            throws ConfigException {
        Map<String, Object> tree = keysAtStart(started);
        tree.putAll(sections.getOrDefault(SWITCH, Map.of()));
        List<Map<String, Object>> ports = new ArrayList<>();
        for (String name : portNames(sections)) {
            ports.add(new LinkedHashMap<>(sections.getOrDefault(name, Map.of())));
            ports.getLast().put("name", name);
        }
        tree.put(PORTS, ports);
        return ConfigTree.read(tree, "the config");
    }

    /** A note for each key that a file sets otherwise, and that the switch reads only at start. */
    public static List<String> ignoredUntilRestart(SwitchConfig started, SwitchConfig file) {
        Map<String, Object> running = keysAtStart(started);
        Map<String, Object> wanted = keysAtStart(file);
        return Keys.AT_START.stream()
                .map(Key::name)
                .filter(key -> !Objects.equals(running.get(key), wanted.get(key)))
                .map(
                        key ->
                                "'%s' is read only at start, so it stays %s; to make it %s, restart ubswitchd with that in its file"
                                        .formatted(key, show(running, key), show(wanted, key)))
                .toList();
    }

    /** For messages. */
    static String show(Map<String, Object> section, String key) {
        Object value = section.get(key);
        return value == null ? "(default)" : ConfigWriter.inline(value);
    }

    /** In order; any that the order does not name come last. */
    public static List<String> portNames(Map<String, Map<String, Object>> sections) {
        Set<String> names = new LinkedHashSet<>(order(sections.getOrDefault(SWITCH, Map.of())));
        names.addAll(sections.keySet());
        names.retainAll(sections.keySet());
        names.remove(SWITCH);
        return List.copyOf(names);
    }

    static List<String> order(Map<String, Object> switchSection) {
        return ((List<?>) switchSection.getOrDefault(PORTS, List.of()))
                .stream().map(Object::toString).toList();
    }

    /** A copy whose order names just the ports that it has, the given ones first. */
    static Map<String, Map<String, Object>> ordered(
            Map<String, Map<String, Object>> sections, Collection<String> first) {
        Map<String, Map<String, Object>> copy = new LinkedHashMap<>(sections);
        Map<String, Object> keys = new LinkedHashMap<>(sections.getOrDefault(SWITCH, Map.of()));
        copy.put(SWITCH, keys);
        keys.put(PORTS, List.copyOf(first));
        keys.put(PORTS, portNames(copy));
        return copy;
    }

    /** Applies changes, in which an empty section removes its port. */
    public static void apply(
            Map<String, Map<String, Object>> changes, Map<String, Map<String, Object>> sections) {
        sections.putAll(changes);
        sections.values().removeIf(Map::isEmpty);
    }

    /** The keys of both, in order. */
    static <K> Set<K> keysOf(Map<? extends K, ?> first, Map<? extends K, ?> second) {
        Set<K> keys = new LinkedHashSet<>(first.keySet());
        keys.addAll(second.keySet());
        return keys;
    }

    private static Map<String, Object> keysAtStart(SwitchConfig config) {
        Map<String, Object> tree = treeOf(config.with(List.of(), List.of()));
        tree.keySet().retainAll(Keys.AT_START.stream().map(Key::name).toList());
        return tree;
    }

    private static Map<String, Object> treeOf(SwitchConfig config) {
        Map<String, Object> tree = asText(ConfigWriter.toTree(config.withRoutes(List.of())));
        tree.remove("routes");
        return tree;
    }

    private static Map<String, Object> asText(Map<?, ?> members) {
        Map<String, Object> texts = new LinkedHashMap<>();
        members.forEach((key, value) -> texts.put(key.toString(), valueAsText(value)));
        return texts;
    }

    private static Object valueAsText(Object value) {
        if (value instanceof Iterable<?> items) {
            List<Object> texts = new ArrayList<>();
            items.forEach(item -> texts.add(valueAsText(item)));
            return texts;
        }
        return value instanceof Map<?, ?> members ? asText(members) : value.toString();
    }
}
