package io.ubswitch.management.message;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * As many routes as fit in one message.
 *
 * @param routes the ways to each CNA; none stands for no route
 */
public record RoutePage(NavigableMap<Integer, List<Way>> routes) {
    /** The most ways that a route has. */
    public static final int MAX_WAYS = 128;

    /** In place of a count of ways. */
    private static final int AS_BEFORE = 0xFF;

    /** The first of these routes. */
    public static RoutePage startOf(NavigableMap<Integer, List<Way>> all) {
        NavigableMap<Integer, List<Way>> taken = new TreeMap<>();
        int words = 0;
        List<Way> before = null;
        for (Map.Entry<Integer, List<Way>> route : all.entrySet()) {
            words += 1 + (route.getValue().equals(before) ? 0 : route.getValue().size());
            if (words * Integer.BYTES > Vendor.MAX_CONTENT_BYTES) {
                break;
            }
            before = route.getValue();
            taken.put(route.getKey(), before);
        }
        return new RoutePage(taken);
    }

    public static List<RoutePage> allOf(NavigableMap<Integer, List<Way>> all) {
        List<RoutePage> pages = new ArrayList<>();
        NavigableMap<Integer, List<Way>> left = all;
        while (!left.isEmpty()) {
            pages.add(startOf(left));
            left = all.tailMap(pages.getLast().routes.lastKey(), false);
        }
        return pages;
    }

    public static RoutePage read(ByteBuffer bytes) {
        NavigableMap<Integer, List<Way>> routes = new TreeMap<>();
        List<Way> ways = List.of();
        while (bytes.hasRemaining()) {
            int word = bytes.getInt();
            int count = word & 0xFF;
            if (count != AS_BEFORE) {
                ways = Stream.generate(() -> Way.ofWord(bytes.getInt())).limit(count).toList();
            }
            routes.put(word >>> Byte.SIZE, ways);
        }
        return new RoutePage(routes);
    }

    /** A table's digest is the sum of its routes', so it follows a change without the rest. */
    public static long digest(int cna, List<Way> ways) {
        long hash = mix(cna);
        for (Way way : ways) {
            hash = mix(hash + way.toWord());
        }
        return ways.isEmpty() ? 0 : hash;
    }

    public void writeTo(ByteBuffer bytes) {
        List<Way> before = null;
        for (Map.Entry<Integer, List<Way>> route : routes.entrySet()) {
            List<Way> ways = route.getValue();
            if (ways.equals(before)) {
                bytes.putInt(route.getKey() << Byte.SIZE | AS_BEFORE);
            } else {
                bytes.putInt(route.getKey() << Byte.SIZE | ways.size());
                ways.forEach(way -> bytes.putInt(way.toWord()));
            }
            before = ways;
        }
    }

    private static long mix(long value) {
        long product = value * 0x9E37_79B9_7F4A_7C15L;
        return product ^ (product >>> Integer.SIZE);
    }
}
