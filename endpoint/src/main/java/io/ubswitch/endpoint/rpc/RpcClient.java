package io.ubswitch.endpoint.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.internal.Checks;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * Calls the methods of one server. Any number of threads may use it. A call runs at most once, and
 * calls run in no fixed order.
 *
 * <p>Arguments up to the inline limit travel in the Request. The server reads longer ones: from a
 * copy if they are on the heap or in a confined arena, and otherwise in place, so leave those alone
 * until the call ends or {@link RpcCall#argumentsFree} says so.
 *
 * {@snippet :
 * try (RpcClient client = RpcClient.builder(context).connect(0x202, "demo", 0)) {
 *     byte[] result = client.call(client.lookUp("echo"), new byte[] {1, 2, 3});
 * }
 * }
 */
public final class RpcClient implements AutoCloseable {
    private final Caller caller;
    private final Staging staging = new Staging();
    private final int maxInlineBytes;
    private final Duration usualTimeout;

    RpcClient(Caller caller, int maxInlineBytes, Duration usualTimeout) {
        this.caller = caller;
        this.maxInlineBytes = maxInlineBytes;
        this.usualTimeout = usualTimeout;
    }

    /** Starts the settings of a new client. */
    public static RpcClientBuilder builder(Context context) {
        return new RpcClientBuilder(requireNonNull(context));
    }

    /**
     * Calls a method, and waits for its result up to the client's timeout.
     *
     * @throws RpcException if the server says that the call failed, or the time is up
     * @throws FabricException if the server is gone or does not take the token
     * @throws IllegalStateException if the client is closed or has 65,536 unfinished calls
     */
    public byte[] call(FunctionId function, byte[] arguments)
            throws IOException, InterruptedException {
        return call(function, MemorySegment.ofArray(arguments), usualTimeout);
    }

    /** The same for any memory, and with a timeout of its own. */
    public byte[] call(FunctionId function, MemorySegment arguments, Duration timeout)
            throws IOException, InterruptedException {
        return await(submit(function, arguments, maxInlineBytes, false, timeout));
    }

    /** Starts a {@link #call}. The future is as {@link RpcCall#result}. */
    public CompletableFuture<byte[]> callAsync(FunctionId function, byte[] arguments) {
        return callAsync(function, MemorySegment.ofArray(arguments), usualTimeout);
    }

    /** The same for any memory, and with a timeout of its own. */
    public CompletableFuture<byte[]> callAsync(
            FunctionId function, MemorySegment arguments, Duration timeout) {
        return new RpcCall(caller, submit(function, arguments, maxInlineBytes, false, timeout))
                .result();
    }

    /** Starts a call that asks for an Ack, to learn early when its arguments are free. */
    public RpcCall start(FunctionId function, MemorySegment arguments, Duration timeout) {
        return new RpcCall(caller, submit(function, arguments, maxInlineBytes, true, timeout));
    }

    /** Asks the server for its public methods, of all classes. */
    public List<RpcMethod> publicMethods() throws IOException, InterruptedException {
        return ask(new FunctionId(0, 0, false, FunctionId.LIST), Wire.NOTHING);
    }

    /** Asks the server for its custom methods, of all classes. */
    public List<RpcMethod> customMethods() throws IOException, InterruptedException {
        return ask(FunctionId.custom(FunctionId.LIST), Wire.NOTHING);
    }

    /**
     * Asks the server for the id of a method.
     *
     * @throws RpcException with {@link RpcStatus#UNKNOWN_FUNCTION} if none has the name
     */
    public FunctionId lookUp(String name) throws IOException, InterruptedException {
        byte[] text = name.getBytes(UTF_8);
        Checks.within("the length of a method's name", text.length, 1, Payloads.MAX_NAME_BYTES);
        List<RpcMethod> found = ask(FunctionId.custom(FunctionId.LOOK_UP), text);
        if (found.size() != 1) {
            throw new RpcException(RpcStatus.BAD_HEADER, "the answer is not one method", true);
        }
        return found.getFirst().id();
    }

    /** Fails the unfinished calls with {@link IllegalStateException}, and frees their arguments. */
    @Override
    public void close() {
        caller.close();
    }

    private List<RpcMethod> ask(FunctionId reserved, byte[] arguments)
            throws IOException, InterruptedException {
        MemorySegment inline = MemorySegment.ofArray(arguments);
        return Payloads.toMethods(
                await(submit(reserved, inline, arguments.length, false, usualTimeout)));
    }

    private ClientCall submit(
            FunctionId function,
            MemorySegment arguments,
            int mostInline,
            boolean wantsAck,
            Duration timeout) {
        boolean isInline = arguments.byteSize() <= mostInline;
        long timeoutNs = Checks.positiveTimeoutNs(timeout);
        var call = new ClientCall(function, arguments, isInline, wantsAck, timeoutNs, staging);
        caller.submit(call);
        return call;
    }

    private byte[] await(ClientCall call) throws IOException, InterruptedException {
        try {
            return call.result.get();
        } catch (InterruptedException interrupt) {
            caller.abandon(call);
            throw interrupt;
        } catch (ExecutionException failed) {
            // Each is made anew, so that its stack trace shows the caller.
            switch (failed.getCause()) {
                case RpcException cause ->
                        throw new RpcException(cause.status(), cause.reason(), cause.mayHaveRun());
                case FabricException cause ->
                        throw new FabricException(
                                String.valueOf(cause.getMessage()),
                                cause.syndrome(),
                                cause.peerCna());
                case RuntimeException cause ->
                        throw new IllegalStateException(cause.getMessage(), cause);
                case null, default -> throw new IOException(failed.getCause());
            }
        }
    }
}
