package io.ubswitch.endpoint.socket;

import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.messaging.Messenger;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shares a stream's state among its users' threads and the service's. */
final class Connection {
    private final Multiplexer service;
    private final StreamState state;
    private RemoteJetty peer;

    /** Makes a new exception each time, since one that is thrown twice cannot be suppressed. */
    private @Nullable Supplier<IOException> failure;

    Connection(Multiplexer service, StreamState state, RemoteJetty peer) {
        this.service = service;
        this.state = state;
        this.peer = peer;
    }

    synchronized int peerCna() {
        return peer.cna();
    }

    int port() {
        return state.port();
    }

    synchronized boolean isOpen() {
        return !state.isClosed();
    }

    synchronized void connect(long timeoutNs) throws IOException {
        advance();
        try {
            await(state::isEstablished, System.nanoTime() + timeoutNs, "connecting");
        } catch (InterruptedIOException gaveUp) {
            abort(Message.ENDED, "connecting was given up");
            throw gaveUp;
        }
        if (!state.isEstablished()) {
            throwIfFailed();
        }
    }

    synchronized int available() throws IOException {
        requireOpen();
        return state.readable();
    }

    synchronized int read(ByteBuffer into, long timeoutNs) throws IOException {
        requireOpen();
        if (into.isReadOnly()) {
            throw new IllegalArgumentException("the buffer is read-only");
        }
        if (!into.hasRemaining()) {
            return 0;
        }
        await(
                () -> state.readable() > 0 || state.isInputEnded() || state.isClosed(),
                System.nanoTime() + timeoutNs,
                "reading");
        requireOpen();
        if (state.readable() > 0) {
            int bytes = state.read(into);
            advance();
            return bytes;
        }
        if (!state.isInputEnded()) {
            throwIfFailed();
        }
        return -1;
    }

    synchronized int write(ByteBuffer from, long timeoutNs) throws IOException {
        long deadlineNs = System.nanoTime() + timeoutNs;
        int length = from.remaining();
        requireWritable();
        try {
            while (from.hasRemaining()) {
                await(
                        () -> state.writable() > 0 || state.isOutputEnded() || state.isFinished(),
                        deadlineNs,
                        "writing");
                requireWritable();
                state.write(from);
                advance();
            }
        } catch (InterruptedIOException gaveUp) {
            gaveUp.bytesTransferred = length - from.remaining();
            throw gaveUp;
        }
        return length;
    }

    synchronized void endOutput() throws IOException {
        requireOpen();
        state.endOutput();
        advance();
    }

    synchronized void close(long timeoutNs) throws IOException {
        if (state.isClosed()) {
            return;
        }
        state.close();
        advance();
        await(state::isFinished, System.nanoTime() + timeoutNs, "closing");
        if (state.undeliveredBytes() > 0) {
            throwIfFailed();
        }
        // Bytes that are on their way do not count: the peer may have read them before it closed.
        if (state.unsentBytes() > 0) {
            throw new SocketException(describe("closed by the peer before all was sent"));
        }
    }

    synchronized void onMessage(Message message, RemoteJetty sender) {
        if (message.type() == Message.RESET) {
            String reason = Message.describe(message.value());
            fail(
                    state.isEstablished()
                            ? () -> new SocketException(describe(reason))
                            : () -> new ConnectException(describe(reason)));
        } else if (state.onMessage(message)) {
            peer = sender; // From now on a restart of the peer fails each Send.
            advance();
        } else {
            abort(Message.VIOLATION, Message.describe(Message.VIOLATION));
        }
    }

    synchronized void tick() {
        state.tick();
        advance();
    }

    /** Ends it here and at the peer. */
    synchronized void abort(int reason, String explanation) {
        if (fail(() -> new SocketException(describe(explanation)))) {
            service.reset(peer, state.port(), state.id(), reason);
        }
    }

    /** Sends what can go, and wakes whoever waits. */
    synchronized void advance() {
        while (failure == null) {
            Message message = state.nextMessage();
            if (message == null) {
                break;
            }
            int bytes = message.data().remaining();
            try {
                service.send(peer, message, result -> onSent(bytes, result));
            } catch (IllegalStateException refusal) {
                fail(() -> new SocketException(describe("cannot send"), refusal));
            }
        }
        if (state.isFinished()) {
            service.forget(peer.cna(), state.id());
        }
        notifyAll();
    }

    private synchronized void onSent(int dataBytes, Syndrome result) {
        int cna = peer.cna();
        if (result == Syndrome.NONE) {
            state.onDelivered(dataBytes);
            advance();
        } else if (result == Syndrome.REMOTE_ABORT && !state.isEstablished()) {
            String reason = "the peer has no socket service, or one with another token";
            fail(() -> new ConnectException(describe(reason)));
        } else {
            fail(() -> Messenger.failure("a socket cannot reach", cna, result));
        }
    }

    /** Returns false if it had ended already. */
    private boolean fail(Supplier<IOException> cause) {
        if (failure != null || state.isFinished()) {
            return false;
        }
        failure = cause;
        service.forget(peer.cna(), state.id());
        notifyAll();
        return true;
    }

    /** It returns early if the connection fails. */
    private void await(BooleanSupplier condition, long deadlineNs, String activity)
            throws InterruptedIOException {
        while (failure == null && !condition.getAsBoolean()) {
            Waits.on(this, deadlineNs, activity);
        }
    }

    private void requireOpen() throws ClosedChannelException {
        if (state.isClosed()) {
            throw new ClosedChannelException();
        }
    }

    private void requireWritable() throws IOException {
        requireOpen();
        throwIfFailed();
        if (state.isOutputEnded() || state.isClosedByPeer()) {
            throw new SocketException(
                    describe(state.isOutputEnded() ? "output is shut down" : "closed by the peer"));
        }
    }

    private void throwIfFailed() throws IOException {
        if (failure != null) {
            throw failure.get();
        }
    }

    private String describe(String fault) {
        return "peer 0x%06X, port %d: %s".formatted(peer.cna(), state.port(), fault);
    }
}
