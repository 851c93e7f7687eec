package io.ubswitch.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The keys of one YAML mapping, read by name. A wrong value is recorded as a fault and then reads
 * as absent, so that reading can go on.
 */
public final class Fields {
    private static final String MERGE_KEY = "<<";

    private final Map<String, YamlNode.Entry> entries = new HashMap<>();
    private final Set<String> misspelt = new HashSet<>();
    private final int line;
    private final List<String> known;
    private final Faults faults;

    Fields(YamlNode.Mapping mapping, List<String> known, Faults faults) {
        this.line = mapping.line();
        this.known = known;
        this.faults = faults;
        List<YamlNode> templates = new ArrayList<>();
        addOwnEntries(mapping, templates);
        // Templates may name further templates, which join the end of the list.
        for (int i = 0; i < templates.size(); i++) {
            if (templates.get(i) instanceof YamlNode.Mapping template) {
                addOwnEntries(template, templates);
            } else {
                faults.add(
                        templates.get(i).line(),
                        "'<<' takes the alias of a set of keys, as in '<<: *first'");
            }
        }
    }

    private void addOwnEntries(YamlNode.Mapping mapping, List<YamlNode> templates) {
        Map<String, Integer> linesSeen = new HashMap<>();
        for (YamlNode.Entry entry : mapping.entries()) {
            String key = Key.normalise(entry.key());
            if (key.equals(MERGE_KEY)) {
                templates.addAll(
                        entry.value() instanceof YamlNode.Sequence list
                                ? list.items()
                                : List.of(entry.value()));
            } else if (!known.contains(key)) {
                reportUnknown(entry, key);
            } else if (linesSeen.putIfAbsent(key, entry.line()) != null) {
                faults.add(
                        entry.line(),
                        "the key '%s' is repeated from line %d; remove one"
                                .formatted(key, linesSeen.get(key)));
            } else {
                entries.putIfAbsent(key, entry);
            }
        }
    }

    private void reportUnknown(YamlNode.Entry entry, String key) {
        if (faults.isFull()) {
            return;
        }
        Spelling.closest(key, known).ifPresent(misspelt::add);
        faults.add(entry.line(), Keys.unknown(entry.key(), known));
    }

    /** Whether the key is there with a value. */
    public boolean has(String key) {
        return node(key).isPresent();
    }

    /** Whether the key is there with nothing after its colon. */
    boolean isBlank(String key) {
        return entries.containsKey(key) && !has(key);
    }

    boolean isEmptyList(String key) {
        return node(key).map(Fields::items).filter(List::isEmpty).isPresent();
    }

    public int lineOf(String key) {
        YamlNode.Entry entry = entries.get(key);
        return entry == null ? line : entry.line();
    }

    String place(int otherLine) {
        return faults.place(otherLine);
    }

    public void fault(String key, String message) {
        faults.add(lineOf(key), key + ": " + message);
    }

    /** Reports a missing key, unless a misspelling of it has been reported. */
    public void require(String key, String example) {
        if (!has(key) && !misspelt.contains(key)) {
            faults.add(
                    lineOf(key),
                    "'%s' is missing; add it, as in '%s: %s'".formatted(key, key, example));
        }
    }

    Optional<YamlNode> node(String key) {
        return Optional.ofNullable(entries.get(key))
                .map(YamlNode.Entry::value)
                .filter(value -> !(value instanceof YamlNode.Blank));
    }

    public <T> Optional<T> value(String key, Function<String, T> parser) {
        return node(key).flatMap(node -> parse(key, node, parser));
    }

    <T> Optional<T> parse(String key, YamlNode node, Function<String, T> parser) {
        try {
            if (!(node instanceof YamlNode.Scalar scalar)) {
                throw new InvalidValueException(
                        "found " + node.describe() + "; write a single value");
            }
            if (scalar.text().indexOf(0xFFFD) >= 0) {
                throw new InvalidValueException(
                        scalar.text(), "has bytes that are not UTF-8; save the file as UTF-8");
            }
            return Optional.of(parser.apply(scalar.text().strip()));
        } catch (InvalidValueException e) {
            faults.add(node.line(), key + ": " + e.getMessage());
            return Optional.empty();
        }
    }

    /** A list, a lone value, or values between commas. Repeats are left out. */
    public <T> List<T> values(String key, Function<String, T> parser) {
        Set<T> values = new LinkedHashSet<>();
        for (YamlNode item : node(key).map(Fields::items).orElse(List.of())) {
            if (faults.isFull()) {
                break;
            }
            parse(key, item, parser).ifPresent(values::add);
        }
        return List.copyOf(values);
    }

    /** A mapping such as {@code {0: 1, 1: 4}}. */
    public <K, V> Map<K, V> pairs(String key, Function<String, K> from, Function<String, V> to) {
        Map<K, V> pairs = new HashMap<>();
        Set<K> seen = new HashSet<>();
        Function<String, K> fromOnce =
                text -> {
                    K parsed = from.apply(text);
                    if (!seen.add(parsed)) {
                        throw new InvalidValueException(text, "is repeated; remove one");
                    }
                    return parsed;
                };
        for (YamlNode.Entry entry : entriesOf(key, "{0: 1, 1: 4}")) {
            Optional<V> value = parse(key, entry.value(), to);
            parse(key, new YamlNode.Scalar(entry.line(), entry.key()), fromOnce)
                    .ifPresent(parsed -> value.ifPresent(mapped -> pairs.put(parsed, mapped)));
        }
        return pairs;
    }

    /** The keys of a mapping inside this one; absent if it is missing, empty or "off". */
    public Optional<Fields> within(String key, List<String> innerKeys) {
        if (node(key).orElse(null) instanceof YamlNode.Scalar word && Values.isOff(word.text())) {
            return Optional.empty();
        }
        List<YamlNode.Entry> inner = entriesOf(key, "{" + innerKeys.get(1) + ": ...}");
        return inner.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Fields(new YamlNode.Mapping(lineOf(key), inner), innerKeys, faults));
    }

    private List<YamlNode.Entry> entriesOf(String key, String example) {
        YamlNode node = node(key).orElse(new YamlNode.Sequence(line, List.of()));
        if (node instanceof YamlNode.Mapping mapping) {
            return mapping.entries();
        }
        if (!(node instanceof YamlNode.Sequence list && list.items().isEmpty())) {
            fault(key, "found " + node.describe() + "; write pairs, as in " + example);
        }
        return List.of();
    }

    private static List<YamlNode> items(YamlNode node) {
        return switch (node) {
            case YamlNode.Sequence list -> list.items();
            case YamlNode.Scalar lone ->
                    Arrays.stream(lone.text().split(",", -1))
                            .filter(part -> !part.isBlank())
                            .<YamlNode>map(part -> new YamlNode.Scalar(lone.line(), part))
                            .toList();
            default -> List.of(node);
        };
    }

    /** Visits each element of a list of mappings, such as the ports. */
    public void forEach(String key, List<String> itemKeys, int limit, Consumer<Fields> reader) {
        YamlNode node = node(key).orElse(new YamlNode.Sequence(line, List.of()));
        String example = "'- " + itemKeys.getFirst() + ": ...'";
        if (!(node instanceof YamlNode.Sequence list)) {
            fault(
                    key,
                    "found "
                            + node.describe()
                            + "; write a list whose entries start with "
                            + example);
            return;
        }
        if (list.items().size() > limit) {
            fault(
                    key,
                    "%d entries are too many; the limit is %d"
                            .formatted(list.items().size(), limit));
            return;
        }
        for (YamlNode item : list.items()) {
            if (faults.isFull()) {
                return;
            } else if (item instanceof YamlNode.Mapping mapping) {
                reader.accept(new Fields(mapping, itemKeys, faults));
            } else if (!(item instanceof YamlNode.Blank)) {
                faults.add(
                        item.line(),
                        key + ": found " + item.describe() + "; write an entry as " + example);
            }
        }
    }
}
