package io.ubswitch.endpoint.socket;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.internal.Checks;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.time.Duration;

/**
 * All the byte streams of one context, on its well-known Jetty 2. Any thread may use it.
 *
 * {@snippet :
 * try (SocketService sockets = SocketService.open(context, 1234);
 *         UbSocket socket = sockets.connect(0x202, 80, Duration.ofSeconds(5))) {
 *     socket.output().write(request);
 *     socket.shutdownOutput();
 *     byte[] answer = socket.input().readAllBytes();
 * }
 * }
 */
public final class SocketService implements AutoCloseable {
    private static final int USUAL_WINDOW = 1 << 20;
    private static final int MIN_WINDOW = 1 << 10;
    private static final int MAX_WINDOW = 64 << 20;
    private static final int MAX_PORT = 65_535;

    private final Multiplexer multiplexer;
    private final int ownCna;

    private SocketService(Multiplexer multiplexer, int ownCna) {
        this.multiplexer = multiplexer;
        this.ownCna = ownCna;
    }

    /**
     * Starts the service. It talks only to those that have the same token.
     *
     * @throws IllegalStateException if the context has one already
     */
    public static SocketService open(Context context, int token) {
        return open(context, token, USUAL_WINDOW);
    }

    /**
     * The same with a limit of 1 KiB to 64 MiB, in place of 1 MiB, on what a connection holds
     * unread.
     */
    public static SocketService open(Context context, int token, int windowBytes) {
        Checks.within("a window", windowBytes, MIN_WINDOW, MAX_WINDOW);
        var multiplexer = new Multiplexer(context, token, windowBytes);
        multiplexer.start();
        return new SocketService(multiplexer, context.cna());
    }

    /**
     * Takes connections to a port, 1 to 65,535, from now on.
     *
     * @throws BindException if the port is in use
     */
    public UbServerSocket listen(int port) throws IOException {
        return new UbServerSocket(multiplexer, port, multiplexer.listen(checked(port)));
    }

    /**
     * Connects to a port of another context. It does not wait for the peer's {@code accept}.
     *
     * @throws ConnectException if the peer refuses
     * @throws SocketTimeoutException if the timeout passes first
     * @throws FabricException if the context's peer timeout passes first
     */
    public UbSocket connect(int peerCna, int port, Duration timeout) throws IOException {
        if (peerCna == ownCna) {
            throw new IllegalArgumentException("a context cannot connect to itself");
        }
        return new UbSocket(
                multiplexer.connect(peerCna, checked(port), Checks.positiveTimeoutNs(timeout)));
    }

    /** The connections that neither side has closed, those not yet accepted included. */
    public int connectionCount() {
        return multiplexer.connectionCount();
    }

    /**
     * Closes the ports and resets the connections. Close sockets first, so that no data is lost.
     */
    @Override
    public void close() {
        multiplexer.close();
    }

    private static int checked(int port) {
        return Checks.within("a port", port, 1, MAX_PORT);
    }
}
