package io.ubswitch.endpoint.rpc;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A call that has been started. Any thread may use it. Its futures complete on virtual threads, so
 * their callbacks may block.
 */
public final class RpcCall {
    private static final Executor CALLBACKS =
            task -> Thread.ofVirtual().name("ubswitch-rpc-result").start(task);

    private final Caller caller;
    private final ClientCall call;
    private final CompletableFuture<byte[]> result = new CompletableFuture<>();

    RpcCall(Caller caller, ClientCall call) {
        this.caller = caller;
        this.call = call;
        var _ = call.result.whenCompleteAsync(this::finish, CALLBACKS);
        var _ = result.whenComplete((_, _) -> abandonIfUnfinished());
    }

    /**
     * Completes, never with a failure, when the caller may change or free the arguments: at once if
     * they are inline, and otherwise at the server's Ack or the end of the call.
     */
    public CompletableFuture<Void> argumentsFree() {
        return call.argumentsFree.isDone()
                ? call.argumentsFree.thenRun(() -> {})
                : call.argumentsFree.thenRunAsync(() -> {}, CALLBACKS);
    }

    /**
     * The result, or what {@link RpcClient#call} would throw. Cancelling it frees the arguments and
     * drops the Response; the method may still run.
     */
    public CompletableFuture<byte[]> result() {
        return result;
    }

    private void finish(byte[] value, @Nullable Throwable failure) {
        if (failure == null) {
            result.complete(value);
        } else {
            result.completeExceptionally(failure);
        }
    }

    private void abandonIfUnfinished() {
        if (!call.result.isDone()) {
            caller.abandon(call);
        }
    }
}
