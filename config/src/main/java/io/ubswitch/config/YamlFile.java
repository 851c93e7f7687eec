package io.ubswitch.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A kind of YAML file that people write. Reading one reports every fault at once, by line.
 *
 * @param noun what messages call it, such as "config"
 * @param keys those of the top level, besides the {@code version} that any such file may state
 * @param least the shortest file that is valid
 * @param reader its result means something only if it reported no fault
 */
public record YamlFile<T>(
        String noun, List<String> keys, String least, Function<Fields, T> reader) {
    private static final String VERSION = "1";

    /** Decoding and parsing make copies of the text, at up to four bytes a character. */
    private static final HeapRoom FILE_BYTES = HeapRoom.forAtMost(256 << 20, 20);

    public T read(Path file) throws ConfigException {
        return parse(textOf(file, noun), file.toString());
    }

    /** The text of any file that people write, in whichever form of Unicode it was saved. */
    public static String textOf(Path file, String noun) throws ConfigException {
        try (InputStream in = Files.newInputStream(file)) {
            return textOf(in, file.toString(), noun);
        } catch (IOException e) {
            throw unreadable(file.toString(), noun, e);
        }
    }

    /** As {@link #textOf(Path, String)}; {@code source} names the stream in messages. */
    public static String textOf(InputStream in, String source, String noun) throws ConfigException {
        byte[] bytes;
        try {
            bytes = in.readNBytes((int) FILE_BYTES.limit() + 1);
        } catch (IOException e) {
            throw unreadable(source, noun, e);
        }
        if (bytes.length > FILE_BYTES.limit()) {
            throw wholeFile(
                    source,
                    "the file is too large; the limit is "
                            + Quantity.SIZE.format(FILE_BYTES.limit())
                            + FILE_BYTES.note());
        }
        return ConfigText.decode(bytes);
    }

    /** Reads text; {@code source} names it in messages. */
    public T parse(String rawText, String source) throws ConfigException {
        String text = ConfigText.normalise(rawText);
        List<Integer> tabLines = ConfigText.linesWithTabs(text);
        Faults faults = tabLines.isEmpty() ? new Faults() : faultsBehindTabs(text);
        for (int line : tabLines) {
            faults.add(line, "a tab indents this line, which YAML forbids; indent with spaces");
        }
        if (tabLines.isEmpty()) {
            try {
                T result = interpret(text, faults);
                if (faults.count() == 0) {
                    return result;
                }
            } catch (YamlTree.SyntaxException e) {
                faults.add(e.line, String.valueOf(e.getMessage()));
            }
        }
        throw new ConfigException(source, faults.inLineOrder());
    }

    private static ConfigException unreadable(String source, String noun, IOException cause) {
        return wholeFile(source, "cannot read the " + noun + " file: " + FileErrors.reason(cause));
    }

    private static ConfigException wholeFile(String source, String message) {
        return new ConfigException(source, List.of(new Fault(0, message)));
    }

    /** The other faults of a file with tabs, at the tab width that makes most sense of it. */
    private Faults faultsBehindTabs(String text) {
        return Stream.of(2, 4, 8)
                .flatMap(width -> faultsIfYaml(ConfigText.expandTabs(text, width)).stream())
                .min(Comparator.comparingInt(Faults::count))
                .orElseGet(Faults::new);
    }

    private Optional<Faults> faultsIfYaml(String text) {
        try {
            Faults faults = new Faults();
            interpret(text, faults);
            return Optional.of(faults);
        } catch (YamlTree.SyntaxException _) {
            return Optional.empty();
        }
    }

    private T interpret(String text, Faults faults) throws YamlTree.SyntaxException {
        YamlNode root = YamlTree.parse(text);
        if (!(root instanceof YamlNode.Mapping mapping)) {
            throw new YamlTree.SyntaxException(
                    root.line(),
                    "found %s; a %s is 'key: value' lines, at least '%s'"
                            .formatted(root.describe(), noun, least));
        }
        return reader.apply(new Fields(withoutVersion(mapping), keys, faults));
    }

    /** Comes before all else, since the other keys of a newer file would only seem to be wrong. */
    private static YamlNode.Mapping withoutVersion(YamlNode.Mapping file)
            throws YamlTree.SyntaxException {
        List<YamlNode.Entry> others = new ArrayList<>();
        for (YamlNode.Entry entry : file.entries()) {
            if (!Key.normalise(entry.key()).equals("version")) {
                others.add(entry);
            } else if (entry.value() instanceof YamlNode.Scalar version
                    ? !version.text().strip().equals(VERSION)
                    : !(entry.value() instanceof YamlNode.Blank)) {
                throw new YamlTree.SyntaxException(
                        entry.line(),
                        "version: %s is not known here; this ubswitch reads only version %s, so use a newer one"
                                .formatted(entry.value().describe(), VERSION));
            }
        }
        return new YamlNode.Mapping(file.line(), others);
    }
}
