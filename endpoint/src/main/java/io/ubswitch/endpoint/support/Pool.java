package io.ubswitch.endpoint.support;

import java.util.ArrayDeque;
import java.util.function.Supplier;

/** Objects kept for reuse. It grows to the most that were ever in use together. */
public final class Pool<T> {
    private final ArrayDeque<T> free = new ArrayDeque<>(0);
    private final Supplier<T> maker;
    private int inUse;

    public Pool(Supplier<T> maker) {
        this.maker = maker;
    }

    public T take() {
        inUse++;
        T item = free.pollLast();
        return item == null ? maker.get() : item;
    }

    public void give(T item) {
        inUse--;
        free.addLast(item);
    }

    public int inUse() {
        return inUse;
    }
}
