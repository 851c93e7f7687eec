package io.ubswitch.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A config as the items that commits store and compare: sections and destinations. It is either a
 * whole config or a set of changes, in which an empty value removes its item.
 *
 * @param sections as {@link Sections} describes them
 */
public record ConfigItems(
        Map<String, Map<String, Object>> sections, Map<Destination, List<Route>> routes) {

    /** No items yet. Destinations are kept in order. */
    public static ConfigItems empty() {
        return new ConfigItems(new LinkedHashMap<>(), new TreeMap<>());
    }

    public static ConfigItems of(SwitchConfig config) {
        return new ConfigItems(Sections.of(config), Route.byDestination(config.routes()));
    }

    public boolean isEmpty() {
        return sections.isEmpty() && routes.isEmpty();
    }

    public int size() {
        return sections.size() + routes.size();
    }

    public Map<String, Object> section(String name) {
        return sections.getOrDefault(name, Map.of());
    }

    public List<Route> entries(Destination to) {
        return routes.getOrDefault(to, List.of());
    }

    /** Makes changes to this whole config. */
    public void apply(ConfigItems changes) {
        Sections.apply(changes.sections, sections);
        RouteEdits.apply(changes.routes, routes);
    }

    /** Adds to these changes. Where both name an item, the later ones win. */
    public void add(ConfigItems later) {
        sections.putAll(later.sections);
        routes.putAll(later.routes);
    }

    /** What this whole config has now for the items of some changes: the changes that undo them. */
    public ConfigItems valuesOf(ConfigItems changes) {
        var values = new ConfigItems(new LinkedHashMap<>(), new LinkedHashMap<>());
        changes.sections.keySet().forEach(name -> values.sections.put(name, section(name)));
        changes.routes.keySet().forEach(to -> values.routes.put(to, entries(to)));
        return values;
    }

    /** These changes, less those that would leave the given items as they are. */
    public ConfigItems differingFrom(ConfigItems before) {
        ConfigItems real = empty();
        real.add(this);
        real.sections.entrySet().removeIf(it -> it.getValue().equals(before.section(it.getKey())));
        real.routes.entrySet().removeIf(it -> it.getValue().equals(before.entries(it.getKey())));
        return real;
    }

    /** The changes that turn this whole config into another. */
    public ConfigItems changesTo(ConfigItems wanted) {
        return new ConfigItems(
                difference(sections, wanted.sections, Map.of()),
                difference(routes, wanted.routes, List.of()));
    }

    /** The changes that give this whole config other sections, and change some routes. */
    public ConfigItems changesTo(
            Map<String, Map<String, Object>> wanted, Map<Destination, List<Route>> routeChanges) {
        return new ConfigItems(difference(sections, wanted, Map.of()), routeChanges);
    }

    /** The changes that take a port out of this whole config, and out of its routes. */
    public ConfigItems changesToRemove(String port) {
        Map<String, Map<String, Object>> kept = new LinkedHashMap<>(sections);
        kept.remove(port);
        Map<Destination, List<Route>> shrunk = new LinkedHashMap<>();
        routes.forEach(
                (to, entries) -> {
                    if (entries.stream().anyMatch(entry -> entry.via().contains(port))) {
                        shrunk.put(to, RouteEdits.remove(entries, (via, _) -> via.equals(port)));
                    }
                });
        return changesTo(Sections.ordered(kept, Sections.portNames(kept)), shrunk);
    }

    private static <K, V> Map<K, V> difference(Map<K, V> before, Map<K, V> after, V removed) {
        Map<K, V> changes = new LinkedHashMap<>();
        after.forEach(
                (key, value) -> {
                    if (!value.equals(before.get(key))) {
                        changes.put(key, value);
                    }
                });
        for (K key : before.keySet()) {
            if (!after.containsKey(key)) {
                changes.put(key, removed);
            }
        }
        return changes;
    }
}
