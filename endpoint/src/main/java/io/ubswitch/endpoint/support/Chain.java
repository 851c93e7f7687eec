package io.ubswitch.endpoint.support;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Items in order, of which any can be taken out at once. They bring their own nodes, so it never
 * allocates, and is small again as soon as they have left.
 */
public final class Chain<T> {
    /** An item's place in one chain at a time. */
    public static final class Node<T> {
        private final T item;
        private @Nullable Node<T> previous;
        private @Nullable Node<T> next;

        public Node(T item) {
            this.item = item;
        }

        public @Nullable T previous() {
            return previous == null ? null : previous.item;
        }

        public @Nullable T next() {
            return next == null ? null : next.item;
        }
    }

    private @Nullable Node<T> first;
    private @Nullable Node<T> last;
    private int size;

    public int size() {
        return size;
    }

    public @Nullable T first() {
        return first == null ? null : first.item;
    }

    public void add(Node<T> node) {
        node.previous = last;
        if (last == null) {
            first = node;
        } else {
            last.next = node;
        }
        last = node;
        size++;
    }

    /** The node must be in this chain, or in none. */
    public void remove(Node<T> node) {
        if (node.previous != null) {
            node.previous.next = node.next;
        } else if (node.equals(first)) {
            first = node.next;
        } else {
            return;
        }
        if (node.next == null) {
            last = node.previous;
        } else {
            node.next.previous = node.previous;
        }
        node.previous = null;
        node.next = null;
        size--;
    }

    public T removeFirst() {
        Node<T> node = first;
        if (node == null) {
            throw new IllegalStateException("the chain is empty");
        }
        remove(node);
        return node.item;
    }

    /** A copy, so the chain may change while the caller goes through it. */
    public List<T> items() {
        List<T> items = new ArrayList<>(size);
        for (Node<T> node = first; node != null; node = node.next) {
            items.add(node.item);
        }
        return items;
    }
}
