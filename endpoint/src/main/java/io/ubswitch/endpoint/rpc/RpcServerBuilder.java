package io.ubswitch.endpoint.rpc;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.JettyBuilder;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.messaging.Messenger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** The settings of a new server; get one from {@link RpcServer#builder}. It is for one thread. */
public final class RpcServerBuilder {
    private static final int RECEIVES = 256;
    private static final int MAX_METHODS = 4096;
    private static final int MAX_CALLS = 16_384;

    /** Numbers from here on are given out, which leaves the low ones to those who choose. */
    private static final int FIRST_GIVEN_METHOD = 0x40_0000;

    private final Context context;
    private final List<MethodTable.Entry> methods = new ArrayList<>();
    private Executor workers = task -> Thread.ofVirtual().name("ubswitch-rpc-worker").start(task);
    private int token;
    private int wellKnownId;
    private int maxCalls = 8192;
    private int maxArgumentBytes = 64 << 20;
    private int memoryBytes = 512 << 20;

    RpcServerBuilder(Context context) {
        this.context = context;
    }

    /** Adds a custom method that takes its arguments by value. Clients look its id up by name. */
    public RpcServerBuilder method(String name, RpcHandler handler) {
        return method(name, ArgumentMode.BY_VALUE, handler);
    }

    /** The same for either mode. */
    public RpcServerBuilder method(String name, ArgumentMode mode, RpcHandler handler) {
        return method(FunctionId.custom(FIRST_GIVEN_METHOD + methods.size()), name, mode, handler);
    }

    /** Adds a method with an id that is not reserved. A server has up to 4,096 methods. */
    public RpcServerBuilder method(
            FunctionId id, String name, ArgumentMode mode, RpcHandler handler) {
        if (id.isReserved()) {
            throw new IllegalArgumentException(id + " is reserved");
        }
        Checks.within("the number of methods", methods.size() + 1, 1, MAX_METHODS);
        methods.add(
                new MethodTable.Entry(
                        new RpcMethod(id, name), requireNonNull(mode), requireNonNull(handler)));
        return this;
    }

    /** The value that clients must present; by default 0. */
    public RpcServerBuilder token(int value) {
        token = value;
        return this;
    }

    /** Gives its Jetty an id, 32 to 1,022, that clients can go on using when it restarts. */
    public RpcServerBuilder wellKnownId(int id) {
        wellKnownId = Checks.within("a well-known id", id, 32, 1022);
        return this;
    }

    /**
     * Runs the handlers; by default each call has a virtual thread. A call that it rejects is
     * refused. While it blocks, or runs a handler as {@code Runnable::run} does, the server stands
     * still.
     */
    public RpcServerBuilder workers(Executor executor) {
        workers = requireNonNull(executor);
        return this;
    }

    /** The most calls at a time: 1 to 16,384, by default 8,192. One client gets at most half. */
    public RpcServerBuilder maxCalls(int calls) {
        maxCalls = Checks.within("the most calls", calls, 1, MAX_CALLS);
        return this;
    }

    /** The longest arguments by value: up to 1 GiB and the memory limit, by default 64 MiB. */
    public RpcServerBuilder maxArgumentBytes(int bytes) {
        maxArgumentBytes = Checks.within("the longest arguments", bytes, 0, Wire.MAX_ARRAY_BYTES);
        return this;
    }

    /**
     * The most bytes of fetched arguments, and as many again of long results on their way: up to 1
     * GiB, by default 512 MiB. Arguments wait for room, and a result without room is refused.
     */
    public RpcServerBuilder maxMemoryBytes(int bytes) {
        memoryBytes = Checks.within("the memory limit", bytes, 1, Wire.MAX_ARRAY_BYTES);
        return this;
    }

    /**
     * Starts the server, and publishes it under a name of 1 to 255 bytes.
     *
     * @throws IllegalArgumentException if the name is taken, or two methods share a name or an id
     */
    public RpcServer start(String name) {
        var table = new MethodTable(methods);
        var settings =
                new Dispatcher.Settings(token, workers, maxCalls, maxArgumentBytes, memoryBytes);
        var messenger = new Messenger(context, RECEIVES, this::configure);
        try {
            messenger.jetty().publish(name);
            var dispatcher = new Dispatcher(messenger, context.createAsyncJetty(), table, settings);
            messenger.start("ubswitch-rpc-server", dispatcher);
            return new RpcServer(dispatcher);
        } catch (RuntimeException refusal) {
            messenger.close(Duration.ZERO);
            throw refusal;
        }
    }

    private void configure(JettyBuilder jetty) {
        jetty.token(token);
        if (wellKnownId != 0) {
            jetty.wellKnownId(wellKnownId);
        }
    }
}
