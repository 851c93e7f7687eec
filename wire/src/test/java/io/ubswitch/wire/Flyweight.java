package io.ubswitch.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.network.Cci;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.BtahWord;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.RtphWords;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Calls a header's public accessors by the name of a field, so that tables can drive them. */
record Flyweight(Class<?> type) {
    private static final Pattern WORD_START = Pattern.compile("_(.)");

    /** Reads the field in each way that the header has, and requires them to agree. */
    long get(String field, MemorySegment buffer, long offset) {
        String name = camelCase(field);
        List<Object> values = new ArrayList<>();
        if (type == Cci.class) {
            values.add(call(null, method(name), Cci.read(buffer, offset)));
        } else {
            find(type, name).ifPresent(getter -> values.add(call(null, getter, buffer, offset)));
        }
        Object words = readOnce(buffer, offset);
        if (words != null) {
            values.add(call(words, find(words.getClass(), name).orElseThrow()));
        }
        assertThat(Set.copyOf(values)).as("the readings of %s in %s", field, type).hasSize(1);
        Object value = values.getFirst();
        return switch (value) {
            case Boolean flag -> flag ? 1 : 0;
            case Integer number -> Integer.toUnsignedLong(number);
            default -> (Long) value;
        };
    }

    void set(String field, MemorySegment buffer, long offset, long value) {
        if (type == Cci.class) {
            Method with = method(camelCase("with_" + field));
            Object cci = call(null, with, Cci.read(buffer, offset), lastArgument(with, value));
            Cci.write(buffer, offset, (Integer) cci);
        } else {
            Method setter = method(camelCase("set_" + field));
            call(null, setter, buffer, offset, lastArgument(setter, value));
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

    /** Null if the header has no such reader. A BTAH is compact if its buffer ends early. */
    private Object readOnce(MemorySegment buffer, long offset) {
        if (type == Rtph.class) {
            var words = new RtphWords();
            words.read(buffer, offset);
            return words;
        }
        if (type == Btah.class) {
            var word = new BtahWord();
            word.read(buffer, offset, buffer.byteSize() - offset < Btah.LENGTH);
            return word;
        }
        return null;
    }

    private Method method(String name) {
        return find(type, name)
                .orElseThrow(() -> new AssertionError(type + " has no method " + name));
    }

    private static Optional<Method> find(Class<?> owner, String name) {
        return Arrays.stream(owner.getMethods())
                .filter(method -> method.getName().equals(name))
                .findAny();
    }

    private static Object call(Object target, Method method, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(method.toString(), failure);
        }
    }

    private static String camelCase(String name) {
        return WORD_START.matcher(name).replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
    }
}
