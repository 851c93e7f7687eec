package io.ubswitch.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Changes, for people: a line for each setting, port, key of a port and destination, which starts
 * with {@code +} if it is new, {@code -} if it has gone and {@code ~} if it has changed.
 */
public final class ConfigDiff {
    private final ConfigItems before;
    private final ConfigItems changes;
    private final List<String> settingLines = new ArrayList<>();

    /**
     * Neither argument may be modified afterwards.
     *
     * @param before what the changed items were
     * @param changes each differs from what it was
     */
    public ConfigDiff(ConfigItems before, ConfigItems changes) {
        this.before = before;
        this.changes = changes;
        changes.sections().forEach((name, keys) -> compare(name, before.section(name), keys));
    }

    public int size() {
        return settingLines.size() + changes.routes().size();
    }

    /** Made as they are read, since there may be millions. */
    public Stream<String> lines(long limit) {
        Stream<String> routes =
                changes.routes().keySet().stream()
                        .sorted()
                        .limit(limit)
                        .map(to -> routeLine(to, before.entries(to), changes.entries(to)));
        return Stream.concat(settingLines.stream(), routes).limit(limit);
    }

    private void compare(String name, Map<String, Object> old, Map<String, Object> now) {
        if (name.equals(Sections.SWITCH) && old.isEmpty()) {
            settingLines.add("+ switch " + ConfigWriter.inline(now));
        } else if (name.equals(Sections.SWITCH)) {
            compareKeys("", old, now);
            compareOrder(Sections.order(old), Sections.order(now));
        } else if (old.isEmpty()) {
            settingLines.add("+ port " + name + " " + ConfigWriter.inline(now));
        } else if (now.isEmpty()) {
            settingLines.add("- port " + name + " " + ConfigWriter.inline(old));
        } else {
            compareKeys("port " + name + " ", old, now);
        }
    }

    private void compareKeys(String owner, Map<String, Object> old, Map<String, Object> now) {
        for (String key : Sections.keysOf(old, now)) {
            if (!key.equals(Sections.PORTS) && !Objects.equals(old.get(key), now.get(key))) {
                settingLines.add(
                        "~ %s%s: %s -> %s"
                                .formatted(
                                        owner,
                                        key,
                                        Sections.show(old, key),
                                        Sections.show(now, key)));
            }
        }
    }

    private void compareOrder(List<String> old, List<String> now) {
        if (!old.stream()
                .filter(now::contains)
                .toList()
                .equals(now.stream().filter(old::contains).toList())) {
            settingLines.add(
                    "~ order of ports: " + String.join(",", old) + " -> " + String.join(",", now));
        }
    }

    private static String routeLine(Destination to, List<Route> old, List<Route> now) {
        if (old.isEmpty()) {
            return "+ route " + to + " " + RouteEdits.describe(now);
        }
        String was = " route " + to + " " + RouteEdits.describe(old);
        return now.isEmpty() ? "-" + was : "~" + was + " -> " + RouteEdits.describe(now);
    }
}
