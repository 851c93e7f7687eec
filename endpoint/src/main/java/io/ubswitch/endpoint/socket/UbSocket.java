package io.ubswitch.endpoint.socket;

import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.internal.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;

/**
 * A reliable stream of bytes each way. Any thread may use it, but writes that overlap may mix their
 * bytes. A timeout or an interrupt throws an {@link InterruptedIOException} and leaves it usable.
 *
 * <p>A reset throws a {@link SocketException}, and a peer that is gone a {@link FabricException};
 * what had arrived can be read first. After closing, calls throw {@link ClosedChannelException}.
 */
public final class UbSocket implements ByteChannel {
    private final Connection connection;
    private final InputStream input = new Input();
    private final OutputStream output = new Output();
    private volatile long timeoutNs = Checks.FOR_EVER_NS;

    UbSocket(Connection connection) {
        this.connection = connection;
    }

    /** The CNA of the other end. */
    public int peerCna() {
        return connection.peerCna();
    }

    /** The port that the connection was made to. */
    public int port() {
        return connection.port();
    }

    /**
     * How long each later read, write or close may wait before it throws {@link
     * SocketTimeoutException}. Zero, the default, sets no limit.
     */
    public void setTimeout(Duration timeout) {
        timeoutNs = timeout.isZero() ? Checks.FOR_EVER_NS : Checks.positiveTimeoutNs(timeout);
    }

    /** What the peer writes. Closing it closes the socket. */
    public InputStream input() {
        return input;
    }

    /** What the peer reads. It needs no flushing, and closing it closes the socket. */
    public OutputStream output() {
        return output;
    }

    /** Waits for at least one byte, or returns -1 at the end of the stream. */
    @Override
    public int read(ByteBuffer into) throws IOException {
        return connection.read(into, timeoutNs);
    }

    /** Takes all the remaining bytes, waiting while the peer has no room for them. */
    @Override
    public int write(ByteBuffer from) throws IOException {
        return connection.write(from, timeoutNs);
    }

    /** Ends the stream that the peer reads, after what was written. Reading goes on. */
    public void shutdownOutput() throws IOException {
        connection.endOutput();
    }

    /** Whether this end has not been closed. */
    @Override
    public boolean isOpen() {
        return connection.isOpen();
    }

    /**
     * Drops unread input, and waits until the peer's context has all that was written; it need not
     * be read yet. The peer then sees the end of the stream, and cannot write.
     *
     * @throws IOException if the connection failed with written bytes undelivered, or the peer
     *     closed it before they left
     */
    @Override
    public void close() throws IOException {
        connection.close(timeoutNs);
    }

    private final class Input extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return UbSocket.this.read(ByteBuffer.wrap(into, offset, length));
        }

        @Override
        public int available() throws IOException {
            return connection.available();
        }

        @Override
        public void close() throws IOException {
            UbSocket.this.close();
        }
    }

    private final class Output extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] from, int offset, int length) throws IOException {
            UbSocket.this.write(ByteBuffer.wrap(from, offset, length));
        }

        @Override
        public void close() throws IOException {
            UbSocket.this.close();
        }
    }
}
