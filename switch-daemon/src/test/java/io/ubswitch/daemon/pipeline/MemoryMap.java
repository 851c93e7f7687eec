package io.ubswitch.daemon.pipeline;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The memory that some objects reach, on the heap and off it, and which of its cache lines change.
 * It holds raw addresses, so it is good only until the next collection.
 */
final class MemoryMap {
    private static final int LINE_BYTES = 64;
    private static final int PAGE_BYTES = 4096;
    private static final int MARK_WORD_BYTES = 8;

    /**
     * Large buffers are used from their start, so only this much of that and of their end is read.
     */
    private static final long EDGE_BYTES = 256 * 1024;

    private static final List<Class<?>> NOT_FOLLOWED =
            List.of(
                    Class.class,
                    ClassLoader.class,
                    Thread.class,
                    Module.class,
                    Reference.class,
                    Cleaner.Cleanable.class,
                    MemorySegment.Scope.class);

    private record Region(String name, MemorySegment live, MemorySegment copy) {}

    private final Object unsafe;
    private final Method readReference;
    private final Method readLong;
    private final Method fieldOffset;
    private final Method staticOffset;
    private final Method arrayBase;
    private final Method arrayScale;
    private final Set<Object> objects = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Region> regions = new ArrayList<>();
    private final Set<Long> ownedLines = new HashSet<>();
    private final Arena arena = Arena.ofAuto();

    /** References must be plain addresses: -XX:-UseCompressedOops. */
    MemoryMap(Object root) throws ReflectiveOperationException {
        Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
        unsafe = type.getMethod("getUnsafe").invoke(null);
        readReference = type.getMethod("getReference", Object.class, long.class);
        readLong = type.getMethod("getLong", Object.class, long.class);
        fieldOffset = type.getMethod("objectFieldOffset", Field.class);
        staticOffset = type.getMethod("staticFieldOffset", Field.class);
        arrayBase = type.getMethod("arrayBaseOffset", Class.class);
        arrayScale = type.getMethod("arrayIndexScale", Class.class);
        walk(root);
        var jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        long alignment = Long.parseLong(jvm.getVMOption("ObjectAlignmentInBytes").getValue());
        System.gc();
        for (Object object : objects) {
            long address =
                    (long)
                            readLong.invoke(
                                    unsafe,
                                    new Object[] {object},
                                    number(arrayBase, Object[].class));
            add(
                    object.getClass().getName(),
                    address + MARK_WORD_BYTES,
                    sizeOf(object) - MARK_WORD_BYTES);
            own(address, Math.ceilDiv(sizeOf(object), alignment) * alignment);
            if (object instanceof MemorySegment segment
                    && segment.isNative()
                    && segment.address() != 0) {
                // A mapping has the rest of its last page too.
                long unit = segment.address() % PAGE_BYTES == 0 ? LINE_BYTES : 1;
                add(
                        "native memory of " + segment.byteSize() + " bytes",
                        segment.address(),
                        Math.ceilDiv(segment.byteSize(), unit) * unit);
            }
        }
    }

    /**
     * Notes each line that has changed since the last call, by its number, with what lies there.
     */
    void noteChanges(Map<Long, String> lines) {
        for (Region region : regions) {
            MemorySegment live = region.live;
            long size = live.byteSize();
            for (long at = 0; at < size; ) {
                long same = MemorySegment.mismatch(live, at, size, region.copy, at, size);
                if (same < 0) {
                    break;
                }
                long line = (live.address() + at + same) / LINE_BYTES;
                lines.putIfAbsent(line, region.name);
                long end = Math.min(size, (line + 1) * LINE_BYTES - live.address());
                MemorySegment.copy(live, at + same, region.copy, at + same, end - at - same);
                at = end;
            }
        }
    }

    /** Whether one object or buffer has the whole line, so that nothing else can ever lie in it. */
    boolean hasOneOwner(long line) {
        return ownedLines.contains(line);
    }

    private void own(long address, long bytes) {
        for (long line = Math.ceilDiv(address, LINE_BYTES);
                line < (address + bytes) / LINE_BYTES;
                line++) {
            ownedLines.add(line);
        }
    }

    @SuppressWarnings("restricted")
    private void add(String name, long address, long bytes) {
        if (bytes > 2 * EDGE_BYTES) {
            add(name, address, EDGE_BYTES);
            add(name, address + bytes - EDGE_BYTES, EDGE_BYTES);
        } else if (bytes > 0) {
            own(address, bytes);
            MemorySegment live = MemorySegment.ofAddress(address).reinterpret(bytes);
            regions.add(new Region(name, live, arena.allocate(JAVA_BYTE, bytes).copyFrom(live)));
        }
    }

    private void walk(Object root) throws ReflectiveOperationException {
        Queue<Object> waiting = new ArrayDeque<>(List.of(root));
        while (!waiting.isEmpty()) {
            Object object = waiting.remove();
            if (NOT_FOLLOWED.stream().anyMatch(type -> type.isInstance(object))
                    || !objects.add(object)) {
                continue;
            }
            List<Object> targets = new ArrayList<>();
            if (object instanceof Object[] elements) {
                Collections.addAll(targets, elements);
            }
            for (Field field : fieldsOf(object.getClass())) {
                Class<?> owner = field.getDeclaringClass();
                if (field.getType().isPrimitive()) {
                    continue;
                }
                if (!Modifier.isStatic(field.getModifiers())) {
                    targets.add(readReference.invoke(unsafe, object, number(fieldOffset, field)));
                } else if (owner.getName().startsWith("io.ubswitch.")) {
                    targets.add(readReference.invoke(unsafe, owner, number(staticOffset, field)));
                }
            }
            targets.stream().filter(target -> target != null).forEach(waiting::add);
        }
    }

    private long sizeOf(Object object) throws ReflectiveOperationException {
        Class<?> type = object.getClass();
        if (type.isArray()) {
            return number(arrayBase, type) + number(arrayScale, type) * Array.getLength(object);
        }
        long size = 0;
        for (Field field : fieldsOf(type)) {
            if (!Modifier.isStatic(field.getModifiers())) {
                long bytes = number(arrayScale, field.getType().arrayType());
                size = Math.max(size, number(fieldOffset, field) + bytes);
            }
        }
        return size;
    }

    private static List<Field> fieldsOf(Class<?> type) {
        return Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getDeclaredFields()))
                .toList();
    }

    private long number(Method question, Object about) throws ReflectiveOperationException {
        return ((Number) question.invoke(unsafe, about)).longValue();
    }
}
