package io.ubswitch.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The three-way merge of a key whose value has parts that commands change one at a time: the
 * partitions of {@code npi}, or the settings of {@code fabric-manager}.
 *
 * @param value the file's new value, with the commands' changes to its other parts
 * @param losesAPart whether both changed one part, which is then as the file has it
 */
record PartMerge(Object value, boolean losesAPart) {
    private static final String PARTITIONS = "npi";

    /** Empty if the value has no parts, or if either side has removed the key. */
    static Optional<PartMerge> of(
            String key, @Nullable Object old, @Nullable Object edited, @Nullable Object running) {
        Map<?, ?> before = old == null ? Map.of() : partsOf(key, old);
        Map<?, ?> file = partsOf(key, edited);
        Map<?, ?> now = partsOf(key, running);
        if (before == null || file == null || now == null) {
            return Optional.empty();
        }
        Map<Object, Object> merged = new LinkedHashMap<>(file);
        boolean losesAPart = false;
        for (Object part : Sections.<Object>keysOf(before, now)) {
            Object commanded = now.get(part);
            if (Objects.equals(file.get(part), before.get(part))) {
                merged.compute(part, (_, _) -> commanded);
            } else if (!Objects.equals(commanded, before.get(part))) {
                losesAPart |= !Objects.equals(commanded, file.get(part));
            }
        }
        Object value = key.equals(PARTITIONS) ? List.copyOf(merged.values()) : merged;
        return Optional.of(new PartMerge(value, losesAPart));
    }

    private static @Nullable Map<?, ?> partsOf(String key, @Nullable Object value) {
        if (key.equals(PARTITIONS) && value instanceof List<?> entries) {
            Map<String, Object> byId = new LinkedHashMap<>();
            entries.forEach(entry -> byId.put(entry.toString().replaceFirst("/.*", ""), entry));
            return byId.size() == entries.size() ? byId : null;
        }
        if (key.equals(FabricKeys.MANAGER) && value != null) {
            return value instanceof Map<?, ?> settings ? settings : Map.of();
        }
        return null;
    }
}
