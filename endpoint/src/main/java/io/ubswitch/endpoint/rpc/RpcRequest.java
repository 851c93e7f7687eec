package io.ubswitch.endpoint.rpc;

import io.ubswitch.endpoint.FabricException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** One call, as its handler sees it. Any thread may use it until the handler returns. */
public final class RpcRequest {
    private final ServerCall call;

    RpcRequest(ServerCall call) {
        this.call = call;
    }

    /** The method that was called. */
    public FunctionId function() {
        return call.head.function();
    }

    /** The CNA of the caller. */
    public int callerCna() {
        return call.client.jetty().cna();
    }

    /**
     * How long the caller will still wait at most, or zero. Nothing stops a handler that overruns.
     */
    public Duration timeLeft() {
        return Duration.ofNanos(Math.max(0, call.leftNs()));
    }

    /** The size of the arguments in bytes. */
    public long length() {
        return call.arguments.length();
    }

    /**
     * All the arguments, in an array that is the handler's to keep. Only if they are passed by
     * reference can this wait or fail: it then reads them, within the server's limits, and releases
     * them.
     */
    public byte[] arguments() throws IOException, InterruptedException {
        return call.fetchArguments();
    }

    /**
     * Fills all of the memory with arguments from an offset on.
     *
     * @throws IndexOutOfBoundsException if the range leaves the arguments
     * @throws IllegalStateException if they have been released
     * @throws FabricException if the caller is gone, or has given up
     */
    public void read(long offset, MemorySegment into) throws FabricException, InterruptedException {
        call.arguments.read(offset, into);
    }

    /**
     * Starts a {@link #read} into memory that is not confined. It is in use until the Reads end,
     * even if the future is cancelled.
     */
    public CompletableFuture<Void> readAsync(long offset, MemorySegment into) {
        return call.arguments.readAsync(offset, into);
    }

    /**
     * Tells the caller that arguments passed by reference are no longer needed. Otherwise the
     * Response does.
     */
    public void releaseArguments() {
        call.acknowledge();
    }
}
