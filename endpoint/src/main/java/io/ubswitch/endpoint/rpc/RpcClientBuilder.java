package io.ubswitch.endpoint.rpc;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.messaging.Messenger;
import java.time.Duration;

/** The settings of a new client; get one from {@link RpcClient#builder}. It is for one thread. */
public final class RpcClientBuilder {
    private static final int MAX_WINDOW = 4096;

    private final Context context;
    private int maxInlineBytes = 40_960;
    private int window = 256;
    private Duration timeout = Duration.ofSeconds(30);

    RpcClientBuilder(Context context) {
        this.context = context;
    }

    /** The longest arguments that travel in the Request: 0 to 65,516 bytes, by default 40,960. */
    public RpcClientBuilder maxInlineBytes(int bytes) {
        maxInlineBytes =
                Checks.within(
                        "the inline limit", bytes, 0, Messenger.MAX_BYTES - RequestHead.BYTES);
        return this;
    }

    /** The most calls at the server at a time: 1 to 4,096, by default 256. Others wait here. */
    public RpcClientBuilder window(int calls) {
        window = Checks.within("the window", calls, 1, MAX_WINDOW);
        return this;
    }

    /** For connecting, and for calls that give none of their own; by default 30 s. */
    public RpcClientBuilder timeout(Duration value) {
        timeout = Duration.ofNanos(Checks.positiveTimeoutNs(value));
        return this;
    }

    /**
     * Waits until a peer has a server of this name. The client is good until that server closes or
     * restarts. The token is checked at each call, not now.
     *
     * @throws FabricException if the timeout passes first
     */
    public RpcClient connect(int serverCna, String name, int token)
            throws FabricException, InterruptedException {
        return connect(context.importJetty(serverCna, name, token, timeout));
    }

    /** Makes a client for a server's Jetty. With a well-known one it outlasts restarts. */
    public RpcClient connect(RemoteJetty server) {
        if (server.isGroup() || server.cna() == context.cna()) {
            throw new IllegalArgumentException("a server is one Jetty of another context");
        }
        var caller = new Caller(context, server, window);
        caller.start();
        return new RpcClient(caller, maxInlineBytes, timeout);
    }
}
