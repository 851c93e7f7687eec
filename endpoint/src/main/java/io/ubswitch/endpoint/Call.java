package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.internal.Checks;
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
    /** Users' callbacks run here, where they can block without holding up the context. */
    private static final Executor CALLBACKS =
            task -> Thread.ofVirtual().name("ubswitch-completion").start(task);

    private final Driver driver;
    private final Region region;
    private final Consumer<Call> onEnd;

    /** It completes under the driver's lock, so users never get it. */
    private final CompletableFuture<Completion> result = new CompletableFuture<>();

    private @Nullable Work work;
    private volatile boolean isAbandoned;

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
        var future = new Outcome<>(valueOf);
        var _ = result.whenCompleteAsync((_, _) -> future.takeResult(), CALLBACKS);
        return future;
    }

    Completion await() throws FabricException, InterruptedException {
        waitFor(Checks.FOR_EVER_NS);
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
            if (abandon()) {
                throw interrupt;
            }
            Thread.currentThread().interrupt();
            return isDone(0);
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

    /**
     * The caller's memory is not touched after this. Returns false if the result came first, and
     * must be handed on, since it may be a message that its sender takes for delivered.
     */
    private boolean abandon() {
        try (var _ = driver.hold()) {
            if (!result.isDone()) {
                isAbandoned = true;
                region.close();
                withdraw();
            }
            return isAbandoned;
        }
    }

    /** A user who ends it gives up the call first, so no waiter or callback is ahead of that. */
    private final class Outcome<T> extends CompletableFuture<T> {
        private final Function<Completion, T> valueOf;

        Outcome(Function<Completion, T> valueOf) {
            this.valueOf = valueOf;
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            giveUp();
            return super.cancel(mayInterruptIfRunning);
        }

        @Override
        public boolean complete(T value) {
            giveUp();
            return super.complete(value);
        }

        @Override
        public boolean completeExceptionally(Throwable cause) {
            requireNonNull(cause);
            giveUp();
            return super.completeExceptionally(cause);
        }

        void takeResult() {
            if (isAbandoned) {
                return;
            }
            if (result.isCompletedExceptionally()) {
                super.completeExceptionally(result.exceptionNow());
            } else if (result.resultNow().isSuccess()) {
                super.complete(valueOf.apply(result.resultNow()));
            } else {
                super.completeExceptionally(result.resultNow().toException());
            }
        }

        private void giveUp() {
            if (!isDone() && !abandon()) {
                takeResult();
            }
        }
    }
}
