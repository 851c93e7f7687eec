package io.ubswitch.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds {@link YamlNode}s from the parser's events, within limits on depth and on aliases. */
final class YamlTree {
    private static final int MAX_DEPTH = 20;

    /**
     * Values in a file, with every alias written out. Each needs room for its node, for what is
     * made of it, and for its like in the config that a reload replaces.
     */
    private static final HeapRoom VALUES = HeapRoom.forAtMost(30_000_000, 256);

    /** The parser copies an unfinished value at each read, so few reads keep a long one cheap. */
    private static final int MOST_READS = 64;

    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    /** The text is not YAML, or is past a limit, so nothing more can be said about it. */
    static final class SyntaxException extends Exception {
        private static final long serialVersionUID = 1;

        final int line;

        SyntaxException(int line, String message) {
            super(message);
            this.line = line;
        }
    }

    private record Anchored(YamlNode node, long valueCount) {}

    private final Parser parser;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private final Map<String, String> keys = new HashMap<>();
    private long valueCount;

    private YamlTree(String text) {
        LoadSettings settings =
                LoadSettings.builder()
                        .setCodePointLimit(Integer.MAX_VALUE)
                        .setBufferSize(Math.max(1024, text.length() / MOST_READS))
                        .build();
        parser = new ParserImpl(settings, new StreamReader(settings, text));
    }

    static YamlNode parse(String text) throws SyntaxException {
        try {
            return new YamlTree(text).document();
        } catch (MarkedYamlEngineException e) {
            throw explain(e, text);
        } catch (ReaderException e) {
            int offset = Math.max(0, text.indexOf(e.getCodePoint()));
            throw new SyntaxException(
                    (int) text.chars().limit(offset).filter(c -> c == '\n').count() + 1,
                    "the character U+%04X is not allowed; save the file as plain UTF-8 text"
                            .formatted(e.getCodePoint()));
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new SyntaxException(0, "this is not YAML: " + e.getMessage());
        }
    }

    private static SyntaxException explain(MarkedYamlEngineException error, String text) {
        int line = error.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
        int start = error.getContextMark().map(mark -> mark.getLine() + 1).orElse(line);
        // A missing colon, quote or bracket is noticed only on a later line.
        String context = Objects.requireNonNullElse(error.getContext(), "");
        int culprit =
                context.contains("scanning")
                                || (context.contains("flow") && !context.contains("node"))
                        ? start
                        : line;
        String content = text.lines().skip(culprit - 1L).findFirst().orElse("").strip();
        return new SyntaxException(
                culprit,
                "%s is not valid YAML (%s); check the indentation, the space after each colon, and that quotes and brackets are closed"
                        .formatted(Values.quote(content), error.getProblem()));
    }

    private YamlNode document() throws SyntaxException {
        YamlNode root = new YamlNode.Blank(1);
        while (parser.hasNext()) {
            if (parser.next().getEventId() == Event.ID.DocumentStart) {
                YamlNode next = node(0);
                if (root instanceof YamlNode.Blank) {
                    root = next;
                } else if (!(next instanceof YamlNode.Blank)) {
                    throw new SyntaxException(
                            next.line(),
                            "a second document starts here; a file holds only one, so remove the"
                                    + " '---'");
                }
            }
        }
        return root;
    }

    private YamlNode node(int depth) throws SyntaxException {
        NodeEvent event = (NodeEvent) parser.next();
        int line = event.getStartMark().orElseThrow().getLine() + 1;
        if (depth > MAX_DEPTH) {
            throw new SyntaxException(
                    line, "values are nested more than " + MAX_DEPTH + " deep; check the brackets");
        }
        if (event instanceof AliasEvent alias) {
            return resolve(alias.getAlias().getValue(), line);
        }
        long countBefore = valueCount;
        count(1, line);
        YamlNode node;
        if (event instanceof ScalarEvent scalar) {
            boolean isBlank = scalar.isPlain() && NULLS.contains(scalar.getValue());
            node =
                    isBlank
                            ? new YamlNode.Blank(line)
                            : new YamlNode.Scalar(line, scalar.getValue());
        } else {
            node =
                    event.getEventId() == Event.ID.SequenceStart
                            ? sequence(line, depth)
                            : mapping(line, depth);
        }
        event.getAnchor()
                .ifPresent(
                        anchor ->
                                anchors.put(
                                        anchor.getValue(),
                                        new Anchored(node, valueCount - countBefore)));
        return node;
    }

    private YamlNode resolve(String alias, int line) throws SyntaxException {
        Anchored anchored = anchors.get(alias);
        if (anchored == null) {
            throw new SyntaxException(
                    line,
                    Values.quote("*" + alias)
                            + " names no earlier anchor; define it first, or put the value in"
                            + " quotes");
        }
        count(anchored.valueCount(), line);
        return anchored.node();
    }

    private void count(long values, int line) throws SyntaxException {
        valueCount += values;
        if (valueCount > VALUES.limit()) {
            throw new SyntaxException(
                    line,
                    "with each alias written out, the file has more than %d values; %s%s"
                            .formatted(
                                    VALUES.limit(),
                                    anchors.isEmpty() ? "shorten it" : "use fewer aliases",
                                    VALUES.note()));
        }
    }

    private YamlNode sequence(int line, int depth) throws SyntaxException {
        List<YamlNode> items = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(node(depth + 1));
        }
        parser.next();
        return new YamlNode.Sequence(line, List.copyOf(items));
    }

    private YamlNode mapping(int line, int depth) throws SyntaxException {
        List<YamlNode.Entry> entries = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            YamlNode key = node(depth + 1);
            if (!(key instanceof YamlNode.Scalar name)) {
                throw new SyntaxException(
                        key.line(),
                        "found " + key.describe() + " where a key should be; write 'key: value'");
            }
            // A million routes share three key strings.
            String shared = keys.computeIfAbsent(name.text(), Function.identity());
            entries.add(new YamlNode.Entry(key.line(), shared, node(depth + 1)));
        }
        parser.next();
        return new YamlNode.Mapping(line, List.copyOf(entries));
    }
}
