package io.ubswitch.endpoint.jetty;

import org.jspecify.annotations.Nullable;

/** Work in order, from which any entry can be taken out at once. It never allocates. */
public final class WorkList {
    /** A place in one list. */
    public static final class Node {
        private final Work work;
        private @Nullable Node previous;
        private @Nullable Node next;

        Node(Work work) {
            this.work = work;
        }

        public @Nullable Work previous() {
            return previous == null ? null : previous.work;
        }
    }

    private @Nullable Node first;
    private @Nullable Node last;

    public @Nullable Work first() {
        return first == null ? null : first.work;
    }

    public void add(Node node) {
        node.previous = last;
        node.next = null;
        if (last == null) {
            first = node;
        } else {
            last.next = node;
        }
        last = node;
    }

    /** The node must be in this list. */
    public void remove(Node node) {
        if (node.previous == null) {
            first = node.next;
        } else {
            node.previous.next = node.next;
        }
        if (node.next == null) {
            last = node.previous;
        } else {
            node.next.previous = node.previous;
        }
    }
}
