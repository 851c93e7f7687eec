package io.ubswitch.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects mistakes, so that one run reports them all. */
final class Faults {
    static final int LIMIT = 200;

    private final Set<Fault> found = new LinkedHashSet<>();

    void add(int line, String message) {
        if (!isFull()) {
            found.add(new Fault(line, message));
        }
    }

    /** Readers stop looking once this is true. */
    boolean isFull() {
        return found.size() >= LIMIT;
    }

    int count() {
        return found.size();
    }

    List<Fault> inLineOrder() {
        List<Fault> sorted = new ArrayList<>(found);
        sorted.sort(Comparator.comparingInt(Fault::line));
        if (isFull()) {
            sorted.add(new Fault(0, "stopped after " + LIMIT + " faults; there may be more"));
        }
        return sorted;
    }
}
