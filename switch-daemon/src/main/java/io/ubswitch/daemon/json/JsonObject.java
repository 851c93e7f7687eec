package io.ubswitch.daemon.json;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A parsed JSON object. A member that is missing or of another type is a {@link
 * Json.MalformedException}.
 */
public record JsonObject(Map<String, Object> members) {
    /** Over 30,000 years. */
    private static final long MAX_EPOCH_SECOND = 1L << 40;

    public boolean has(String key) {
        return members.containsKey(key);
    }

    /** A string, or a whole number as one: people write CNAs and port names both ways. */
    public String text(String key) {
        return asText(key, member(key));
    }

    public long number(String key) {
        if (member(key) instanceof Long number) {
            return number;
        }
        throw wrongType(key, "a whole number");
    }

    public int number(String key, int min, int max) {
        long number = number(key);
        if (number < min || number > max) {
            throw wrongType(key, "a number from " + min + " to " + max);
        }
        return (int) number;
    }

    /** One that has a date in every zone. */
    public Instant time(String key) {
        return decoded(
                key,
                "a time",
                text -> {
                    Instant time = Instant.parse(text);
                    if (Math.abs(time.getEpochSecond()) > MAX_EPOCH_SECOND) {
                        throw wrongType(key, "a time");
                    }
                    return time;
                });
    }

    public byte[] hex(String key) {
        return decoded(key, "hexadecimal bytes", HexFormat.of()::parseHex);
    }

    public byte[] base64(String key) {
        return decoded(key, "bytes in Base64", Base64.getDecoder()::decode);
    }

    public boolean flag(String key) {
        if (member(key) instanceof Boolean flag) {
            return flag;
        }
        throw wrongType(key, "true or false");
    }

    public JsonObject object(String key) {
        return asObject(key, member(key));
    }

    public List<String> texts(String key) {
        List<String> texts = new ArrayList<>();
        for (Object item : list(key)) {
            texts.add(asText(key, item));
        }
        return texts;
    }

    /** A member that is a list of whole numbers. */
    public List<Long> numberList(String key) {
        List<Long> numbers = new ArrayList<>();
        for (Object item : list(key)) {
            if (!(item instanceof Long number)) {
                throw wrongType(key, "whole numbers");
            }
            numbers.add(number);
        }
        return numbers;
    }

    public List<JsonObject> objects(String key) {
        List<JsonObject> objects = new ArrayList<>();
        for (Object item : list(key)) {
            objects.add(asObject(key, item));
        }
        return objects;
    }

    /** A member that is an object of whole numbers. */
    public Map<String, Long> numbers(String key) {
        JsonObject object = object(key);
        Map<String, Long> numbers = new LinkedHashMap<>();
        for (String name : object.members.keySet()) {
            numbers.put(name, object.number(name));
        }
        return numbers;
    }

    private <T> T decoded(String key, String wanted, Function<String, T> decoder) {
        try {
            return decoder.apply(text(key));
        } catch (IllegalArgumentException | DateTimeException _) {
            throw wrongType(key, wanted);
        }
    }

    private List<?> list(String key) {
        if (member(key) instanceof List<?> items) {
            return items;
        }
        throw wrongType(key, "a list");
    }

    private Object member(String key) {
        Object value = members.get(key);
        if (value == null) {
            throw new Json.MalformedException("'" + key + "' is missing");
        }
        return value;
    }

    private static String asText(String key, Object value) {
        if (value instanceof String || value instanceof Long) {
            return value.toString();
        }
        throw wrongType(key, "text");
    }

    @SuppressWarnings("unchecked") // The parser makes no other kind of map.
    private static JsonObject asObject(String key, Object value) {
        if (value instanceof Map<?, ?> members) {
            return new JsonObject((Map<String, Object>) members);
        }
        throw wrongType(key, "an object");
    }

    private static Json.MalformedException wrongType(String key, String wanted) {
        return new Json.MalformedException("'" + key + "' must hold " + wanted);
    }
}
