package io.ubswitch.config.edit;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigTree;
import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.Fault;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Key;
import io.ubswitch.config.Keys;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.config.Values;
import io.ubswitch.status.Syndrome;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The switch's settings and ports while edits are made to them. */
final class SettingsDraft {
    private final SwitchConfig running;
    private final Refusals refusals;
    private final Section settings;
    private final Map<String, Section> ports = new LinkedHashMap<>();

    SettingsDraft(SwitchConfig running, Refusals refusals) {
        this.running = running;
        this.refusals = refusals;
        Map<String, Object> tree = ConfigWriter.toTree(running);
        for (Object port : (List<?>) tree.getOrDefault("ports", List.of())) {
            Map<?, ?> written = (Map<?, ?>) port;
            ports.put(String.valueOf(written.get("name")), new Section(Keys.PORT, written, 0));
        }
        settings = new Section(Keys.SWITCH, tree, 0);
    }

    /** A live view. */
    Set<String> portNames() {
        return Collections.unmodifiableSet(ports.keySet());
    }

    void set(int place, Edit.SetSwitch edit) {
        List<String> named =
                Stream.concat(edit.values().keySet().stream(), edit.unset().stream())
                        .map(Key::normalise)
                        .toList();
        for (Key key : Keys.AT_START) {
            if (named.contains(key.name())) {
                throw new InvalidValueException(key.name(), Keys.ONLY_AT_START);
            }
        }
        change(place, settings, edit.values(), edit.unset());
    }

    void add(int place, Edit.AddPort edit) {
        String name = edit.name().strip();
        if (ports.containsKey(name) && !edit.mayExist()) {
            refusals.add(
                    place,
                    Syndrome.ALREADY_THERE,
                    "there is a port %s already; change it with 'port set', or add --may-exist"
                            .formatted(Values.quote(name)));
            return;
        }
        Section port =
                ports.computeIfAbsent(
                        name, _ -> new Section(Keys.PORT, Map.of("name", name), place));
        change(place, port, edit.values(), List.of());
    }

    void set(int place, Edit.SetPort edit) {
        port(place, edit.name(), edit.ifExists())
                .ifPresent(port -> change(place, port, edit.values(), edit.unset()));
    }

    /** Returns whether the port was there. */
    boolean delete(int place, Edit.DeletePort edit) {
        return port(place, edit.name(), edit.ifExists()).isPresent()
                && ports.remove(edit.name().strip()) != null;
    }

    /** A port that is missing is refused, unless that is allowed. */
    Optional<Section> port(int place, String name, boolean mayBeMissing) {
        if (!mayBeMissing) {
            refusals.requirePort(place, name.strip(), portNames());
        }
        return Optional.ofNullable(ports.get(name.strip()));
    }

    private static void change(
            int place, Section section, Map<String, String> values, List<String> unset) {
        unset.forEach(key -> section.unset(place, key));
        values.forEach(
                (key, text) -> {
                    if (Key.normalise(key).equals("type")) {
                        dropKeysOfOtherTypes(section, text);
                    }
                });
        values.forEach((key, text) -> section.set(place, key, text));
    }

    /** Some could not be unset beforehand. Encryption is never given up unasked. */
    private static void dropKeysOfOtherTypes(Section port, String type) {
        Keys.foreignTo(type).stream()
                .filter(key -> !key.equals("key-file"))
                .forEach(port.values()::remove);
    }

    /** The result means something only if nothing has been refused. */
    SwitchConfig finish() {
        if (settings.lastPlace() == 0
                && ports.size() == running.ports().size()
                && ports.values().stream().allMatch(port -> port.lastPlace() == 0)) {
            return running;
        }
        // Of two ports that clash the reader blames the later, which must be the one that changed.
        List<Section> byAge =
                ports.values().stream()
                        .sorted(Comparator.comparingInt(Section::lastPlace))
                        .toList();
        Map<String, Object> tree = new LinkedHashMap<>(settings.values());
        tree.put("ports", byAge.stream().map(Section::values).toList());
        try {
            return inOrderOfAdding(ConfigTree.read(tree, "edits"));
        } catch (ConfigException e) {
            for (Fault fault : e.faults()) {
                Section section = fault.line() == 0 ? settings : byAge.get(fault.line() - 1);
                refusals.add(
                        section.placeOf(fault.message()),
                        Syndrome.VALUE_INVALID,
                        withOptions(fault.message()));
            }
            return running;
        }
    }

    /** The reader's advice, after the last semicolon, spells keys as a file does. */
    private static String withOptions(String message) {
        int advice = message.lastIndexOf(';') + 1;
        return message.substring(0, advice)
                + message.substring(advice).replaceAll("'([a-z-]+): ", "'--$1 ");
    }

    private SwitchConfig inOrderOfAdding(SwitchConfig read) {
        Map<String, PortConfig> byName = new HashMap<>();
        read.ports().forEach(port -> byName.put(port.name(), port));
        return read.with(ports.keySet().stream().map(byName::get).toList(), List.of());
    }
}
