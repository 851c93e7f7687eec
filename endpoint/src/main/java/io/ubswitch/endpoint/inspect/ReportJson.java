package io.ubswitch.endpoint.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes records as JSON, since the endpoint may use no library. Null members are left out. */
public final class ReportJson {
    private static final ClassValue<Map<String, Method>> MEMBERS =
            new ClassValue<>() {
                @Override
                protected Map<String, Method> computeValue(Class<?> type) {
                    Map<String, Method> members = new LinkedHashMap<>();
                    for (RecordComponent component : type.getRecordComponents()) {
                        String name = component.getName().replaceAll("[A-Z]", "_$0");
                        members.put(name.toLowerCase(Locale.ROOT), component.getAccessor());
                    }
                    return members;
                }
            };

    private final StringBuilder text = new StringBuilder();

    private ReportJson() {}

    /** One line of UTF-8. */
    public static byte[] of(Object value) {
        var json = new ReportJson();
        json.write(value);
        return json.text.append('\n').toString().getBytes(UTF_8);
    }

    private void write(Object value) {
        switch (value) {
            case Record fields -> write(membersOf(fields));
            case Map<?, ?> members -> {
                text.append('{');
                members.forEach(
                        (key, member) -> {
                            separate();
                            quote(key.toString());
                            text.append(':');
                            write(member);
                        });
                text.append('}');
            }
            case List<?> items -> {
                text.append('[');
                for (Object item : items) {
                    separate();
                    write(item);
                }
                text.append(']');
            }
            case String words -> quote(words);
            default -> text.append(value);
        }
    }

    private static Map<String, Object> membersOf(Record fields) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (Map.Entry<String, Method> member : MEMBERS.get(fields.getClass()).entrySet()) {
            try {
                Object value = member.getValue().invoke(fields);
                if (value != null) {
                    members.put(member.getKey(), value);
                }
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("a report's records must be public", e);
            }
        }
        return members;
    }

    private void separate() {
        char last = text.charAt(text.length() - 1);
        if (last != '{' && last != '[') {
            text.append(',');
        }
    }

    private void quote(String words) {
        text.append('"');
        for (int i = 0; i < words.length(); i++) {
            char unit = words.charAt(i);
            if (unit < ' ' || unit == '"' || unit == '\\') {
                text.append("\\u%04x".formatted((int) unit));
            } else {
                text.append(unit);
            }
        }
        text.append('"');
    }
}
