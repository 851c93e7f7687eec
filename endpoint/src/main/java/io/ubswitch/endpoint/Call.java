package io.ubswitch.endpoint;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.memory.Region;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One piece of an {@link AsyncJetty}'s work, from posting until its result has been taken. */
final class Call {
    static final long FOR_EVER_NS = Long.MAX_VALUE / 4;

    /** Users' callbacks run here, where they can block without holding up the context. */
    private static final Executor CALLBACKS =
            task -> Thread.ofVirtual().name("ubswitch-completion").start(task);

    private final Driver driver;
    private final Region region;
    private final Consumer<Call> onEnd;

    /** It completes under the driver's lock, so users never get it. */
    private final CompletableFuture<Completion> result = new CompletableFuture<>();

    private @Nullable Work work;

    /** The region is the call's own, and is closed if the caller gives up. */
    Call(Driver driver, Work work, Region region, Consumer<Call> onEnd) {
        this.onEnd = onEnd;
        this.driver = driver;
        this.work = work;
        this.region = region;
        work.attachment = this;
    }

    /** The caller holds the driver. */
    void complete(Work finished) {
        var completion = new Completion();
        completion.fill(finished);
        work = null;
        onEnd.accept(this);
        result.complete(completion);
    }

    /** The context has stopped. The caller holds the driver. */
    void fail(IllegalStateException cause) {
        work = null;
        result.completeExceptionally(cause);
    }

    <T> CompletableFuture<T> toFuture(Function<Completion, T> valueOf) {
        var future = new CompletableFuture<T>();
        var _ =
                result.whenCompleteAsync(
                        (completion, failure) -> {
                            if (failure != null) {
                                future.completeExceptionally(failure);
                            } else if (completion.isSuccess()) {
                                future.complete(valueOf.apply(completion));
                            } else {
                                future.completeExceptionally(completion.toException());
                            }
                        },
                        CALLBACKS);
        var _ = future.whenComplete((_, _) -> abandon());
        return future;
    }

    Completion await() throws FabricException, InterruptedException {
        waitFor(FOR_EVER_NS);
        return result.resultNow().orThrow();
    }

    /** Returns whether the result came in time. */
    boolean waitFor(long timeoutNs) throws InterruptedException {
        try {
            if (!driver.hasAgent()) {
                return driver.await(result::isDone, driver.nowNs() + timeoutNs) && isDone(0);
            }
            return isDone(timeoutNs);
        } catch (InterruptedException interrupt) {
            abandon();
            throw interrupt;
        }
    }

    /** Takes back a receive that no message has reached, and returns whether it could. */
    boolean withdraw() {
        try (var _ = driver.hold()) {
            Work posted = work;
            if (posted == null
                    || posted.opcode != Work.RECEIVE
                    || !posted.owner.receives().withdraw(posted)) {
                return false;
            }
            complete(posted);
            posted.recycle();
            return true;
        }
    }

    private boolean isDone(long timeoutNs) throws InterruptedException {
        try {
            result.get(timeoutNs, TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException _) {
            return false;
        } catch (ExecutionException stopped) {
            throw new IllegalStateException("the context stopped on a fault of its own", stopped);
        }
    }

    /** The caller's memory is not touched after this. */
    private void abandon() {
        if (!result.isDone()) {
            try (var _ = driver.hold()) {
                region.close();
                withdraw();
            }
        }
    }
}
