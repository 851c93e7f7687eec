package io.ubswitch.endpoint.jetty;

import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finished work in order. Nothing is ever lost: work keeps its place in its Jetty until polled. */
public final class Completions {
    private final ArrayDeque<Work> finished = new ArrayDeque<>();
    private final int depth;
    private @Nullable Consumer<Work> watcher;
    private volatile boolean hasEntry;

    public Completions() {
        this(Integer.MAX_VALUE);
    }

    /** An entry past the depth is an overflow. */
    public Completions(int depth) {
        this.depth = depth;
    }

    /** It hears of each entry once that is queued, in the middle of the engine's work. */
    public void watch(Consumer<Work> value) {
        watcher = value;
    }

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

    public int depth() {
        return depth;
    }

    public int size() {
        return finished.size();
    }

    boolean isFull() {
        return finished.size() >= depth;
    }

    void add(Work work) {
        finished.addLast(work);
        if (!hasEntry) {
            hasEntry = true;
        }
        if (watcher != null) {
            watcher.accept(work);
        }
    }
}
