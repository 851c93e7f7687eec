package io.ubswitch.endpoint.channel;

import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The futures that wait until puts have been received. */
final class Receipts {
    private static final int MAX_WAITING = 65_536;

    /** What users chain to a future may block, so it never runs on the thread that drives. */
    private static final Executor ASIDE = Thread::startVirtualThread;

    private record Waiter(long mark, CompletableFuture<Receipt> future) {}

    private final ArrayDeque<Waiter> waiting = new ArrayDeque<>();

    /** Marks come in ascending order. */
    CompletableFuture<Receipt> add(long mark) {
        if (waiting.size() == MAX_WAITING) {
            throw new IllegalStateException(MAX_WAITING + " futures wait for receipts already");
        }
        waiting.addLast(new Waiter(mark, new CompletableFuture<>()));
        return waiting.getLast().future();
    }

    void complete(long received, Receipt receipt) {
        while (!waiting.isEmpty() && waiting.getFirst().mark() <= received) {
            CompletableFuture<Receipt> future = waiting.removeFirst().future();
            ASIDE.execute(() -> future.complete(receipt));
        }
    }

    void fail(Exception cause) {
        waiting.forEach(
                waiter -> ASIDE.execute(() -> waiter.future().completeExceptionally(cause)));
        waiting.clear();
    }
}
