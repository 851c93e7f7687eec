package io.ubswitch.wire;

import io.ubswitch.wire.network.Cci;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;

/** Calls a header's public accessors by the name of a field, so that tables can drive them. */
record Flyweight(Class<?> type) {
    private static final Pattern WORD_START = Pattern.compile("_(.)");

    long get(String field, MemorySegment buffer, long offset) {
        Object value =
                type == Cci.class
                        ? call(method(camelCase(field)), Cci.read(buffer, offset))
                        : call(method(camelCase(field)), buffer, offset);
        return switch (value) {
            case Boolean flag -> flag ? 1 : 0;
            case Integer number -> Integer.toUnsignedLong(number);
            default -> (Long) value;
        };
    }

    void set(String field, MemorySegment buffer, long offset, long value) {
        if (type == Cci.class) {
            Method with = method(camelCase("with_" + field));
            Object cci = call(with, Cci.read(buffer, offset), lastArgument(with, value));
            Cci.write(buffer, offset, (Integer) cci);
        } else {
            Method setter = method(camelCase("set_" + field));
            call(setter, buffer, offset, lastArgument(setter, value));
        }
    }

    private static Object lastArgument(Method method, long value) {
        Class<?> wanted = method.getParameterTypes()[method.getParameterCount() - 1];
        if (wanted == boolean.class) {
            return value != 0;
        } else if (wanted == int.class) {
            return (int) value;
        }
        return value;
    }

    private Method method(String name) {
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getName().equals(name))
                .findAny()
                .orElseThrow(() -> new AssertionError(type + " has no method " + name));
    }

    private static Object call(Method method, Object... arguments) {
        try {
            return method.invoke(null, arguments);
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(method.toString(), failure);
        }
    }

    private static String camelCase(String name) {
        return WORD_START.matcher(name).replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
    }
}
