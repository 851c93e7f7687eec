package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Jfs;
import java.util.ArrayDeque;
import java.util.function.Consumer;

/** Posts requests in order, and keeps those for which a send queue has no room yet. */
final class Outbox {
    private final Jfs queue;
    private final ArrayDeque<Consumer<Jfs>> backlog = new ArrayDeque<>();
    private int freeSlots;
    private int unfinished;

    Outbox(Jfs queue) {
        this.queue = queue;
        freeSlots = queue.freeSendSlots();
    }

    int unfinished() {
        return unfinished;
    }

    /** The poster posts one request, which yields a completion. */
    void add(Consumer<Jfs> poster) {
        unfinished++;
        backlog.add(poster);
        postBacklog();
    }

    void onCompletion() {
        unfinished--;
        freeSlots++;
        postBacklog();
    }

    private void postBacklog() {
        try {
            for (; freeSlots > 0 && !backlog.isEmpty(); freeSlots--) {
                backlog.remove().accept(queue);
            }
        } catch (IllegalStateException _) {
            // The queue or its context is closed, which the site's thread finds out for itself.
            backlog.clear();
        }
    }
}
