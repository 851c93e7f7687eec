package io.ubswitch.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/** Collects mistakes, so that one run reports them all. */
final class Faults {
    private final Set<Fault> found = new LinkedHashSet<>();
    private final IntFunction<String> places;

    Faults() {
        this(line -> "on line " + line);
    }

    Faults(IntFunction<String> places) {
        this.places = places;
    }

    /** For a message that points at another line: "on line 3". */
    String place(int line) {
        return places.apply(line);
    }

    void add(int line, String message) {
        if (!isFull()) {
            found.add(new Fault(line, message));
        }
    }

    /** Readers stop looking once this is true. */
    boolean isFull() {
        return found.size() >= Fault.MAX_REPORTED;
    }

    int count() {
        return found.size();
    }

    List<Fault> inLineOrder() {
        List<Fault> sorted = new ArrayList<>(found);
        sorted.sort(Comparator.comparingInt(Fault::line));
        if (isFull()) {
            sorted.add(Fault.TOO_MANY);
        }
        return sorted;
    }
}
