package io.ubswitch.daemon.json;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/**
 * JSON as maps, lists, strings, longs and booleans. It rests on Jackson's streaming layer alone,
 * because loading the object mapper would double the time that a command takes.
 */
public final class Json {
    private static final int MAX_DEPTH = 20;

    /** A long request is mostly small objects and lists, which the usual capacities would bloat. */
    private static final int FIRST_CAPACITY = 2;

    private static final JsonFactory FACTORY =
            JsonFactory.builder()
                    .streamReadConstraints(
                            StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                    .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
                    .build();

    /** The text is not JSON, or not of the shape that its reader needs. */
    public static final class MalformedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public MalformedException(String message) {
            super(message);
        }
    }

    private Json() {}

    /** A map that keeps its order, from keys and values in turn. */
    public static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return object;
    }

    /** Reads exactly one object. A member whose value is null counts as absent. */
    public static JsonObject parse(byte[] text) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new MalformedException("expected a JSON object");
            }
            Map<String, Object> members = readMembers(parser);
            if (parser.nextToken() != null) {
                throw new MalformedException("found more text after the JSON object");
            }
            return new JsonObject(members);
        } catch (JacksonException e) {
            throw new MalformedException("this is not JSON: " + e.getOriginalMessage());
        }
    }

    private static Map<String, Object> readMembers(JsonParser parser) {
        Map<String, Object> members = new LinkedHashMap<>(FIRST_CAPACITY);
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            if (parser.nextToken() != JsonToken.VALUE_NULL) {
                members.put(key, readValue(parser));
            }
        }
        return members;
    }

    private static Object readValue(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> readMembers(parser);
            case START_ARRAY -> {
                List<Object> items = new ArrayList<>(FIRST_CAPACITY);
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(readValue(parser));
                }
                yield items;
            }
            case VALUE_STRING -> parser.getString();
            case VALUE_NUMBER_INT -> parser.getLongValue();
            case VALUE_NUMBER_FLOAT -> parser.getDoubleValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> throw new MalformedException("a list holds null");
        };
    }

    /** One line of UTF-8, without its line feed. */
    public static byte[] toBytes(Object value) {
        var bytes = new ByteArrayOutputStream();
        generate(value, bytes);
        return bytes.toByteArray();
    }

    /** Writes and flushes one line. Iterables are streamed, so they may be large. */
    public static void writeLine(Object value, OutputStream out) throws IOException {
        try {
            generate(value, out);
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
        out.write('\n');
        out.flush();
    }

    private static void generate(Object value, OutputStream out) {
        try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), out)) {
            write(value, generator);
        }
    }

    private static void write(Object value, JsonGenerator generator) {
        switch (value) {
            case Map<?, ?> members -> {
                generator.writeStartObject();
                for (Map.Entry<?, ?> member : members.entrySet()) {
                    generator.writeName(member.getKey().toString());
                    write(member.getValue(), generator);
                }
                generator.writeEndObject();
            }
            case Iterable<?> items -> {
                generator.writeStartArray();
                for (Object item : items) {
                    write(item, generator);
                }
                generator.writeEndArray();
            }
            case Double fraction -> generator.writeNumber(fraction);
            case Number whole -> generator.writeNumber(whole.longValue());
            case Boolean flag -> generator.writeBoolean(flag);
            default -> generator.writeString((String) value);
        }
    }
}
