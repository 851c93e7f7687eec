package io.ubswitch.endpoint.rpc;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Context;

/**
 * Serves methods to any number of clients, on one Jetty. Any thread may use it. Its threads do not
 * keep the JVM alive.
 *
 * {@snippet :
 * RpcServer server = RpcServer.builder(context).method("echo", RpcRequest::arguments).start("demo");
 * }
 */
public final class RpcServer implements AutoCloseable {
    private final Dispatcher dispatcher;

    RpcServer(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    /** Starts the settings of a new server. */
    public static RpcServerBuilder builder(Context context) {
        return new RpcServerBuilder(requireNonNull(context));
    }

    /** The calls that wait, run, or have a Response that their client has not yet taken. */
    public int callCount() {
        return dispatcher.callCount();
    }

    /**
     * Refuses all unfinished calls, gives the Responses up to a second to arrive, and withdraws the
     * name. Handlers that are running go on, and their results are dropped.
     */
    @Override
    public void close() {
        dispatcher.close();
    }
}
