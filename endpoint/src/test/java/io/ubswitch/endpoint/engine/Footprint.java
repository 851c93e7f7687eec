package io.ubswitch.endpoint.engine;

import io.ubswitch.link.Link;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The heap that an object holds on to, with compressed references. It follows the product's classes
 * and the JDK's collections, but not a link, which leads to the rest of the fabric.
 */
final class Footprint {
    private static final int OBJECT_HEADER_BYTES = 12;
    private static final int ARRAY_HEADER_BYTES = 16;
    private static final int REFERENCE_BYTES = 4;
    private static final Map<Class<?>, Integer> PRIMITIVE_BYTES =
            Map.of(
                    boolean.class,
                    1,
                    byte.class,
                    1,
                    char.class,
                    2,
                    short.class,
                    2,
                    int.class,
                    4,
                    float.class,
                    4,
                    long.class,
                    8,
                    double.class,
                    8);

    private record Shape(long bytes, List<Field> references) {}

    private static final ClassValue<Shape> SHAPES =
            new ClassValue<>() {
                @Override
                protected Shape computeValue(Class<?> type) {
                    return shapeOf(type);
                }
            };

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(1 << 18));
    private final Deque<Object> unvisited = new ArrayDeque<>();

    private Footprint() {}

    static long of(Object root) {
        var walk = new Footprint();
        long bytes = 0;
        walk.add(root);
        while (!walk.unvisited.isEmpty()) {
            bytes += Math.ceilDiv(walk.visit(walk.unvisited.pop()), 8) * 8;
        }
        return bytes;
    }

    private void add(Object object) {
        if (object != null && !(object instanceof Link) && seen.add(object)) {
            unvisited.push(object);
        }
    }

    private long visit(Object object) {
        Class<?> type = object.getClass();
        if (object instanceof Object[] elements) {
            for (Object element : elements) {
                add(element);
            }
        }
        if (type.isArray()) {
            return ARRAY_HEADER_BYTES + Array.getLength(object) * bytesOf(type.componentType());
        }
        Shape shape = SHAPES.get(type);
        try {
            for (Field field : shape.references()) {
                add(field.get(object));
            }
        } catch (IllegalAccessException failure) {
            throw new AssertionError(failure);
        }
        return shape.bytes();
    }

    private static Shape shapeOf(Class<?> type) {
        long bytes = OBJECT_HEADER_BYTES;
        List<Field> references = new ArrayList<>();
        for (Class<?> part = type; part != null; part = part.getSuperclass()) {
            boolean isFollowed =
                    !part.getModule().isNamed() || part.getPackageName().equals("java.util");
            for (Field field : part.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    bytes += bytesOf(field.getType());
                    if (isFollowed && !field.getType().isPrimitive()) {
                        field.setAccessible(true); // The module's pom opens java.util.
                        references.add(field);
                    }
                }
            }
        }
        return new Shape(bytes, references);
    }

    private static long bytesOf(Class<?> type) {
        return PRIMITIVE_BYTES.getOrDefault(type, REFERENCE_BYTES);
    }
}
