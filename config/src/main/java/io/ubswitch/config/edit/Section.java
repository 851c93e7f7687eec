package io.ubswitch.config.edit;

import io.ubswitch.config.FabricKeys;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Key;
import io.ubswitch.config.Keys;
import io.ubswitch.config.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The keys of the switch or of one port as a file would have them, and which edit set each. */
final class Section {
    private final List<Key> keys;
    private final Map<String, Object> values = new LinkedHashMap<>();
    private final Map<String, Integer> placesByKey = new HashMap<>();
    private int lastPlace;

    /** {@code place} is that of the edit that made the section, or 0. */
    Section(List<Key> keys, Map<?, ?> written, int place) {
        this.keys = keys;
        this.lastPlace = place;
        written.forEach((key, value) -> values.put(key.toString(), value));
    }

    Map<String, Object> values() {
        return values;
    }

    /** That of the last edit to change anything here; 0 if none has. */
    int lastPlace() {
        return lastPlace;
    }

    /** The edit to blame for a reader's message, which starts with the key where it has one. */
    int placeOf(String message) {
        String key = message.substring(0, Math.max(0, message.indexOf(':')));
        boolean isAFaultKey = Keys.FAULTS.stream().anyMatch(fault -> fault.name().equals(key));
        return placesByKey.getOrDefault(isAFaultKey ? "faults" : key, lastPlace);
    }

    void unset(int place, String typedKey) {
        String key = Keys.find(typedKey, keys).name();
        values.remove(key);
        touch(place, key);
    }

    void set(int place, String typedKey, String text) {
        Key key = Keys.find(typedKey, keys);
        if (key.name().equals(FabricKeys.MANAGER)) {
            put(place, key.name(), managerAfter(key, text));
            return;
        }
        put(
                place,
                key.name(),
                switch (key.shape()) {
                    case VALUE, PATH -> text;
                    case LIST -> items(text, "[", "]");
                    case PAIRS -> pairs(key, key.label(), text);
                });
    }

    /** Settings that are not named stay, since no option could give the list of nodes again. */
    private Object managerAfter(Key key, String text) {
        Map<Object, Object> settings = new LinkedHashMap<>();
        if (values.get(key.name()) instanceof Map<?, ?> present) {
            settings.putAll(present);
        }
        try {
            if (!text.contains(":") && !text.contains("=")) {
                return Values.flag(text.strip()) ? settings : text;
            }
        } catch (InvalidValueException e) {
            throw new InvalidValueException(
                    "%s: %s, or pairs such as routing:up-down"
                            .formatted(key.name(), e.getMessage()));
        }
        pairs(key, "KEY:VALUE,...", text)
                .forEach((name, value) -> settings.put(Key.normalise(name), value));
        return settings;
    }

    void put(int place, String key, Object value) {
        values.put(key, value);
        touch(place, key);
    }

    private void touch(int place, String key) {
        placesByKey.put(key, place);
        lastPlace = place;
    }

    /** The brackets are optional, so that a value can be pasted from a file. */
    private static List<String> items(String typed, String open, String close) {
        String text = typed.strip();
        if (text.startsWith(open) && text.endsWith(close)) {
            text = text.substring(1, text.length() - 1);
        }
        return Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static Map<String, String> pairs(Key key, String form, String text) {
        Map<String, String> pairs = new LinkedHashMap<>();
        try {
            for (String item : items(text, "{", "}")) {
                String[] sides = item.split("[:=]", 2);
                if (sides.length < 2) {
                    throw new InvalidValueException(item, "is not a pair; write " + form);
                }
                if (pairs.put(sides[0].strip(), sides[1].strip()) != null) {
                    throw new InvalidValueException(sides[0], "is repeated; remove one");
                }
            }
        } catch (InvalidValueException e) {
            throw new InvalidValueException(key.name() + ": " + e.getMessage());
        }
        return pairs;
    }
}
