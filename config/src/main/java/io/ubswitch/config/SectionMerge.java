package io.ubswitch.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The three-way merge of settings and ports. It starts from the new file, which is valid, and puts
 * back each change made by command that the file has not overtaken and that leaves it valid.
 */
final class SectionMerge {
    /** What commands made of a whole port or of one key; null if they removed it. */
    private record Departure(String section, Optional<String> key, @Nullable Object value) {
        String item() {
            String port = section.equals(Sections.SWITCH) ? "" : "port " + section + " ";
            return (port + key.map(Values::quote).orElse("")).strip();
        }
    }

    private final ConfigItems oldFile;
    private final ConfigItems newFile;
    private final ConfigItems running;
    private final SwitchConfig started;
    private final List<String> warnings;
    private Map<String, Map<String, Object>> merged;

    SectionMerge(
            ConfigItems oldFile,
            ConfigItems newFile,
            ConfigItems running,
            SwitchConfig started,
            List<String> warnings) {
        this.oldFile = oldFile;
        this.newFile = newFile;
        this.running = running;
        this.started = started;
        this.warnings = warnings;
        this.merged = newFile.sections();
    }

    /** {@code newlyUsed} are the ports that the edit of the file has begun to route through. */
    Map<String, Map<String, Object>> merge(Set<String> newlyUsed) {
        List<List<Departure>> bySection = new ArrayList<>();
        for (String name : Sections.keysOf(oldFile.sections(), running.sections())) {
            List<Departure> departures = departuresOf(name, newlyUsed.contains(name));
            if (!departures.isEmpty()) {
                bySection.add(departures);
            }
        }
        // Removals go first, since they may free an address that another port has taken over.
        bySection.sort((first, second) -> Boolean.compare(isRemoval(second), isRemoval(first)));
        keepWhatFits(bySection);
        List<String> order = Sections.portNames(newFile.sections());
        boolean isAsBefore = order.equals(Sections.portNames(oldFile.sections()));
        List<String> names = new ArrayList<>(isAsBefore ? List.of() : order);
        names.addAll(Sections.portNames(running.sections()));
        return Sections.ordered(merged, names);
    }

    private boolean isRemoval(List<Departure> departures) {
        return running.section(departures.getFirst().section()).isEmpty();
    }

    private List<Departure> departuresOf(String name, boolean isNewlyUsed) {
        Map<String, Object> old = oldFile.section(name);
        Map<String, Object> edited = newFile.section(name);
        Map<String, Object> now = running.section(name);
        if (now.equals(old) || now.equals(edited)) {
            return List.of();
        }
        List<Departure> departures = new ArrayList<>();
        if (old.isEmpty() || edited.isEmpty() || now.isEmpty()) {
            var whole = new Departure(name, Optional.empty(), now.isEmpty() ? null : now);
            if (edited.equals(old) && !isNewlyUsed) {
                departures.add(whole);
            } else {
                lose(whole, describe(now), describe(edited));
            }
            return departures;
        }
        for (String key : Sections.keysOf(old, now)) {
            Object value = now.get(key);
            if (key.equals(Sections.PORTS)
                    || Objects.equals(value, old.get(key))
                    || Objects.equals(value, edited.get(key))) {
                continue;
            }
            var departure = new Departure(name, Optional.of(key), value);
            if (Objects.equals(edited.get(key), old.get(key))) {
                departures.add(departure);
                continue;
            }
            Optional<PartMerge> parts = PartMerge.of(key, old.get(key), edited.get(key), value);
            parts.ifPresent(
                    both -> departures.add(new Departure(name, Optional.of(key), both.value())));
            if (parts.map(PartMerge::losesAPart).orElse(true)) {
                lose(
                        departure,
                        Sections.show(now, key),
                        parts.map(both -> ConfigWriter.inline(both.value()))
                                .orElse(Sections.show(edited, key)));
            }
        }
        return departures;
    }

    private static String describe(Map<String, Object> port) {
        return port.isEmpty() ? "absent" : ConfigWriter.inline(port);
    }

    private void lose(Departure departure, String was, String is) {
        warnings.add(
                "%s was changed both by command and in the file, and the file wins: it was %s and is now %s"
                        .formatted(departure.item(), was, is));
    }

    /** Halves what does not fit, so that one clash among many ports takes few readings. */
    private void keepWhatFits(List<List<Departure>> groups) {
        if (groups.isEmpty()) {
            return;
        }
        Map<String, Map<String, Object>> candidate = new LinkedHashMap<>(merged);
        groups.forEach(group -> group.forEach(departure -> putBack(departure, candidate)));
        try {
            // Written anew, since a value that was put back may now be a default.
            merged = Sections.of(Sections.read(candidate, started));
        } catch (ConfigException e) {
            List<Departure> first = groups.getFirst();
            if (groups.size() > 1) {
                keepWhatFits(groups.subList(0, groups.size() / 2));
                keepWhatFits(groups.subList(groups.size() / 2, groups.size()));
            } else if (first.size() > 1) {
                keepWhatFits(first.stream().map(List::of).toList());
            } else {
                warnings.add(
                        "%s, as set by command, does not fit the file, and the file wins: %s"
                                .formatted(
                                        first.getFirst().item(), e.faults().getFirst().message()));
            }
        }
    }

    private void putBack(Departure departure, Map<String, Map<String, Object>> sections) {
        String name = departure.section();
        if (departure.key().isEmpty()) {
            Sections.apply(Map.of(name, running.section(name)), sections);
            return;
        }
        Map<String, Object> keys = new LinkedHashMap<>(sections.getOrDefault(name, Map.of()));
        keys.compute(departure.key().get(), (_, _) -> departure.value());
        sections.put(name, keys);
    }
}
