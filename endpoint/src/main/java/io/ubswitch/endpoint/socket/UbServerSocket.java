package io.ubswitch.endpoint.socket;

import io.ubswitch.endpoint.internal.Checks;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;

/**
 * A port that takes connections, of which up to 1,024 wait to be accepted. Any thread may use it.
 */
public final class UbServerSocket implements Closeable {
    private final Multiplexer multiplexer;
    private final int port;
    private final Backlog backlog;

    UbServerSocket(Multiplexer multiplexer, int port, Backlog backlog) {
        this.multiplexer = multiplexer;
        this.port = port;
        this.backlog = backlog;
    }

    /** Its number. */
    public int port() {
        return port;
    }

    /**
     * Waits for a connection.
     *
     * @throws ClosedChannelException if the port is or becomes closed
     */
    public UbSocket accept() throws IOException {
        return new UbSocket(backlog.take(Checks.FOR_EVER_NS));
    }

    /** The same, or throws {@link SocketTimeoutException} after the timeout. */
    public UbSocket accept(Duration timeout) throws IOException {
        return new UbSocket(backlog.take(Checks.positiveTimeoutNs(timeout)));
    }

    /** Frees the port, and resets the connections that were not accepted. The others go on. */
    @Override
    public void close() {
        multiplexer.unlisten(port, backlog);
    }
}
