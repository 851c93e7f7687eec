package io.ubswitch.endpoint.socket;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.messaging.Messenger;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.net.BindException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Hands the messages of Jetty 2 to their connections and ports. */
final class Multiplexer implements Messenger.Listener {
    private static final int JETTY_ID = 2;
    private static final int RECEIVES = 256;
    private static final int MAX_CONNECTIONS = 8192;
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration LINGER = Duration.ofSeconds(1);

    private record Key(int peerCna, long id) {}

    private final Messenger messenger;
    private final int token;
    private final int window;
    private final SecureRandom ids = new SecureRandom();
    private final Map<Key, Connection> connections = new ConcurrentHashMap<>();
    private final Map<Integer, Backlog> ports = new ConcurrentHashMap<>();
    private final Semaphore resets = new Semaphore(MAX_CONNECTIONS);
    private final CountDownLatch closing = new CountDownLatch(1);

    Multiplexer(Context context, int token, int window) {
        this.token = token;
        this.window = window;
        messenger =
                new Messenger(context, RECEIVES, jetty -> jetty.wellKnownId(JETTY_ID).token(token));
    }

    void start() {
        messenger.start("ubswitch-sockets", this);
        Thread.ofVirtual().name("ubswitch-socket-probes").start(this::tickUntilClosed);
    }

    synchronized Backlog listen(int port) throws IOException {
        requireOpen();
        var backlog = new Backlog();
        if (ports.putIfAbsent(port, backlog) != null) {
            throw new BindException("port " + port + " is in use");
        }
        return backlog;
    }

    void unlisten(int port, Backlog backlog) {
        ports.remove(port, backlog);
        backlog.close();
    }

    Connection connect(int cna, int port, long timeoutNs) throws IOException {
        StreamState state = StreamState.connecting(ids.nextLong(), port, window);
        var connection = new Connection(this, state, RemoteJetty.wellKnown(cna, JETTY_ID, token));
        if (!add(new Key(cna, state.id()), connection)) {
            requireOpen();
            throw new SocketException("a context has up to " + MAX_CONNECTIONS + " connections");
        }
        connection.connect(timeoutNs);
        return connection;
    }

    int connectionCount() {
        return connections.size();
    }

    void forget(int peerCna, long id) {
        connections.remove(new Key(peerCna, id));
    }

    void send(RemoteJetty to, Message message, Consumer<Syndrome> onDone) {
        messenger.send(to, 0, onDone, message.head(), message.data());
    }

    /** A reset that cannot be sent is made up for when the peer next probes. */
    void reset(RemoteJetty to, int port, long id, int reason) {
        if (resets.tryAcquire()) {
            try {
                send(to, new Message(Message.RESET, port, reason, id), _ -> resets.release());
            } catch (IllegalStateException _) {
                resets.release();
            }
        }
    }

    @Override
    public void onMessage(Completion arrival, ByteBuffer bytes) {
        Message message = Message.get(bytes);
        if (message == null) {
            return;
        }
        RemoteJetty sender = arrival.sender(token);
        var key = new Key(sender.cna(), message.connection());
        Connection connection = connections.get(key);
        if (connection != null) {
            connection.onMessage(message, sender);
        } else if (message.type() == Message.CONNECT) {
            onConnect(key, message, sender);
        } else if (message.type() != Message.RESET) {
            reset(sender, message.port(), key.id(), Message.ENDED);
        }
    }

    @Override
    public void onStopped() {
        close();
    }

    void close() {
        synchronized (this) {
            closing.countDown();
        }
        ports.forEach(this::unlisten);
        connections.values().forEach(each -> each.abort(Message.ENDED, "the service is closed"));
        messenger.close(LINGER);
    }

    private void onConnect(Key key, Message request, RemoteJetty sender) {
        Backlog backlog = ports.get(request.port());
        var connection = new Connection(this, StreamState.accepting(request, window), sender);
        if (backlog == null) {
            connection.abort(Message.NO_LISTENER, "refused");
        } else if (add(key, connection) && backlog.offer(connection)) {
            connection.advance();
        } else {
            connection.abort(Message.FULL, "refused");
        }
    }

    private synchronized boolean add(Key key, Connection connection) {
        return closing.getCount() > 0
                && connections.size() < MAX_CONNECTIONS
                && connections.putIfAbsent(key, connection) == null;
    }

    private void requireOpen() throws SocketException {
        if (closing.getCount() == 0) {
            throw new SocketException("the socket service or its context is closed");
        }
    }

    private void tickUntilClosed() {
        try {
            while (!closing.await(TICK.toNanos(), TimeUnit.NANOSECONDS)) {
                connections.values().forEach(Connection::tick);
            }
        } catch (InterruptedException _) {
            close();
        }
    }
}
