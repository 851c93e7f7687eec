package io.ubswitch.daemon.control;

import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * Listens on the control socket. Each client has a thread, so a stuck one delays nobody; when there
 * are too many, the one that has kept the daemon waiting longest makes room.
 */
public final class ControlServer implements Closeable {
    static final int MAX_CLIENTS = 128;

    private static final int BACKLOG = 1024;
    private static final long ACCEPT_RETRY_NS = TimeUnit.SECONDS.toNanos(1);

    /** Carries out requests, on many threads at once. */
    public interface Handler {
        /**
         * Refuses by throwing a {@link CommandException} or an {@link
         * io.ubswitch.config.InvalidValueException}, whose message goes to the client.
         */
        Map<String, Object> handle(Request request, JsonObject arguments, Caller caller)
                throws IOException;
    }

    private final Path socketFile;
    private final ServerSocketChannel listener;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();

    private ControlServer(Path socketFile, ServerSocketChannel listener) {
        this.socketFile = socketFile;
        this.listener = listener;
    }

    /** The caller holds the directory's lock, so a socket found there is stale and is replaced. */
    public static ControlServer bind(Path runDir) throws IOException {
        Path socketFile = SocketFile.in(runDir);
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            bindInPrivate(listener, runDir);
            return new ControlServer(socketFile, listener);
        } catch (IOException e) {
            listener.close();
            throw new IOException(
                    "cannot create the control socket %s: %s; set 'run-dir' to a local directory that this user can write"
                            .formatted(socketFile, FileErrors.reason(e)),
                    e);
        }
    }

    /** Whatever the umask, nobody can connect before the socket has its permissions. */
    private static void bindInPrivate(ServerSocketChannel listener, Path runDir)
            throws IOException {
        Path nursery = runDir.resolve(".bind");
        Path socket = SocketFile.in(nursery);
        Files.deleteIfExists(socket);
        Files.deleteIfExists(nursery);
        Files.createDirectory(
                nursery,
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        SocketFile.withAddress(nursery, address -> listener.bind(address, BACKLOG));
        Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw----"));
        Files.move(socket, SocketFile.in(runDir), StandardCopyOption.ATOMIC_MOVE);
        Files.delete(nursery);
    }

    /** Starts to answer. Clients that connected earlier have been waiting. */
    public void serve(Handler handler) {
        Thread.ofPlatform().name("control").daemon().start(() -> acceptClients(handler));
    }

    private void acceptClients(Handler handler) {
        while (true) {
            try {
                admit(listener.accept(), handler);
            } catch (ClosedChannelException _) {
                return;
            } catch (IOException e) {
                LoggerFactory.getLogger(ControlServer.class)
                        .warn("cannot accept a control client: {}", e.getMessage());
                LockSupport.parkNanos(ACCEPT_RETRY_NS);
            }
        }
    }

    private synchronized void admit(SocketChannel channel, Handler handler) throws IOException {
        Connection connection = new Connection(channel, handler);
        if (!listener.isOpen()) {
            connection.close();
        } else if (connections.size() >= MAX_CLIENTS && !evictOne()) {
            connection.refuse(
                    new CommandException(
                            Syndrome.DAEMON_BUSY,
                            "the daemon is serving its limit of "
                                    + MAX_CLIENTS
                                    + " clients; try again"));
        } else {
            connections.add(connection);
            Thread.ofPlatform()
                    .name("control-client")
                    .daemon()
                    .start(
                            () -> {
                                connection.serve();
                                connections.remove(connection);
                            });
        }
    }

    private boolean evictOne() throws IOException {
        Optional<Connection> idlest =
                connections.stream()
                        .filter(connection -> !connection.isHandling())
                        .min(Comparator.comparingLong(Connection::lastActiveNs));
        if (idlest.isPresent()) {
            connections.remove(idlest.get());
            idlest.get().close();
        }
        return idlest.isPresent();
    }

    /** Requests that are being carried out finish first; no other starts afterwards. */
    @Override
    public synchronized void close() throws IOException {
        listener.close();
        for (Connection connection : connections) {
            connection.close();
        }
        Files.deleteIfExists(socketFile);
    }
}
