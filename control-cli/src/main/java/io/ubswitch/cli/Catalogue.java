package io.ubswitch.cli;

import io.ubswitch.config.Spelling;
import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the catalogue's entries by what people have seen in a message, a table or a metric. */
final class Catalogue {
    private static final Pattern CODE = Pattern.compile("(?:0X)?([0-9A-F]{1,8})");

    /** What comes along when a word is copied from a message. */
    private static final Pattern WRAPPING = Pattern.compile("^[\\s(\"'`]+|[\\s)\"'`,;:.]+$");

    private static final int MAX_SUGGESTIONS = 5;
    private static final int SHORTEST_PART = 3;

    private final Map<String, Syndrome> byReason = Syndromes.byReason();

    /** In the order of their codes. */
    List<Syndrome> all() {
        return Arrays.stream(Syndrome.values())
                .sorted((a, b) -> Integer.compareUnsigned(a.code(), b.code()))
                .toList();
    }

    /** The entries with this code, name or reason. A name can also be another entry's reason. */
    List<Syndrome> named(String typed) {
        String word = normal(typed);
        Matcher code = CODE.matcher(word.replace("_", ""));
        if (code.matches()) {
            return Syndrome.ofCode(Integer.parseUnsignedInt(code.group(1), 16)).stream().toList();
        }
        Syndrome ofReason = byReason.get(word.toLowerCase(Locale.ROOT));
        return all().stream()
                .filter(entry -> entry == ofReason || entry.name().equals(word))
                .toList();
    }

    /** The entries that share this status, errno or class. */
    List<Syndrome> sharing(String typed) {
        String word = normal(typed);
        return all().stream()
                .filter(
                        entry ->
                                entry.status().name().equals(word)
                                        || entry.status().errnoName().equals(word)
                                        || entry.ubClass().filter(word::equals).isPresent())
                .toList();
    }

    /** The label that a switch counts it under. */
    Optional<String> reasonOf(Syndrome entry) {
        return byReason.entrySet().stream()
                .filter(reason -> reason.getValue() == entry)
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** The word that is a slip away, then those that it is a part of. */
    List<String> suggestions(String typed) {
        String word = normal(typed);
        List<String> words = new ArrayList<>(byReason.keySet());
        for (Syndrome entry : all()) {
            words.add(entry.name());
            words.add(entry.status().name());
        }
        Stream<String> wholes =
                words.stream()
                        .filter(whole -> word.length() >= SHORTEST_PART && whole.contains(word));
        return Stream.concat(Spelling.closest(word, words).stream(), wholes)
                .distinct()
                .limit(MAX_SUGGESTIONS)
                .toList();
    }

    private static String normal(String typed) {
        return WRAPPING.matcher(typed)
                .replaceAll("")
                .replaceAll("[-\\s]+", "_")
                .toUpperCase(Locale.ROOT);
    }
}
