package io.ubswitch.endpoint.jetty;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Finished work in order. It cannot overflow: work keeps its place in its Jetty until polled. */
public final class Completions {
    private final ArrayDeque<Work> finished = new ArrayDeque<>();
    private volatile boolean hasEntry;

    /** Any thread may ask. */
    public boolean hasEntry() {
        return hasEntry;
    }

    /** The oldest entry, which the caller must {@link Work#recycle}. */
    public @Nullable Work poll() {
        Work work = finished.pollFirst();
        if (work != null && finished.isEmpty()) {
            hasEntry = false;
        }
        return work;
    }

    void add(Work work) {
        finished.addLast(work);
        if (!hasEntry) {
            hasEntry = true;
        }
    }
}
