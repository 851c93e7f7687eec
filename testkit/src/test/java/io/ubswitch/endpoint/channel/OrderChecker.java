package io.ubswitch.endpoint.channel;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Judges what readers saw. Put n of writer w stores a mark in a word of its own, so that memory
 * shows which puts a reader has, and its listener shows their order.
 */
final class OrderChecker {
    static final int WRITERS = 8;
    static final int PUTS = 2048;
    static final int PAGES = WRITERS * PUTS * Long.BYTES / MemoryChannel.PAGE_BYTES;

    /** One member's view. The puts that it heard follow the contents that it began with. */
    static final class Reader implements WriteListener {
        final List<Integer> heard = Collections.synchronizedList(new ArrayList<>());
        volatile MemorySegment memory;

        @Override
        public void onWrite(MemorySegment pages, long offset, int length) {
            heard.add((int) offset / Long.BYTES);
        }

        /** How many of a writer's first puts it has, with no gap. */
        int countOf(int writer) {
            int count = 0;
            while (count < PUTS && has(writer, count)) {
                count++;
            }
            return count;
        }

        private boolean has(int writer, int number) {
            return memory.get(JAVA_LONG, offsetOf(writer, number)) == valueOf(writer, number);
        }
    }

    private final List<Reader> readers = new CopyOnWriteArrayList<>();

    static int offsetOf(int writer, int number) {
        return (writer * PUTS + number) * Long.BYTES;
    }

    static long valueOf(int writer, int number) {
        return ~(long) offsetOf(writer, number);
    }

    Reader newReader() {
        var reader = new Reader();
        readers.add(reader);
        return reader;
    }

    /** A put that any reader, dead ones too, lost, had twice or had out of its writer's order. */
    Optional<String> breachOfWriterOrder() {
        for (Reader reader : readers) {
            int[] next = new int[WRITERS];
            Arrays.fill(next, -1);
            for (int put : List.copyOf(reader.heard)) {
                int writer = put / PUTS;
                if (next[writer] >= 0 && put % PUTS != next[writer]) {
                    return Optional.of(nameOf(put) + " came in place of put " + next[writer]);
                }
                next[writer] = put % PUTS + 1;
            }
            for (int writer = 0; writer < WRITERS; writer++) {
                if (next[writer] >= 0 && reader.countOf(writer) != next[writer]) {
                    return Optional.of("the contents do not lead up to the puts of " + writer);
                }
            }
        }
        return Optional.empty();
    }

    /** Histories are parts of one order only if they agree on the neighbours of every put. */
    Optional<String> breachOfTotalOrder() {
        Map<Integer, Integer> after = new HashMap<>();
        Map<Integer, Integer> before = new HashMap<>();
        for (Reader reader : readers) {
            List<Integer> heard = List.copyOf(reader.heard);
            for (int i = 1; i < heard.size(); i++) {
                Integer first = heard.get(i - 1);
                Integer second = heard.get(i);
                if (!after.computeIfAbsent(first, _ -> second).equals(second)
                        || !before.computeIfAbsent(second, _ -> first).equals(first)) {
                    return Optional.of(
                            "only some saw %s right after %s"
                                    .formatted(nameOf(second), nameOf(first)));
                }
            }
        }
        return Optional.empty();
    }

    private static String nameOf(int put) {
        return "put " + put % PUTS + " of writer " + put / PUTS;
    }
}
