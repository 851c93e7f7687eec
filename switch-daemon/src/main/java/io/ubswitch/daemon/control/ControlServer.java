package io.ubswitch.daemon.control;

import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.json.JsonObject;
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
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;

/**
 * Listens on the control socket. Each client has a thread, so a stuck one delays nobody; when there
 * are too many, or their requests are too large together, the one that has kept the daemon waiting
 * longest makes room.
 */
public final class ControlServer implements Closeable {
    static final int MAX_CLIENTS = 128;

    /** Small requests, which need not share the limit, add at most a quarter to it together. */
    private static final int SMALL_REQUESTS_PER_LIMIT = 4 * MAX_CLIENTS;

    /** Carrying out a request takes up to this many times its length in heap, with a margin. */
    private static final int HEAP_PER_REQUEST_BYTE = 24;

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
    private final long maxRequestBytes;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();

    private ControlServer(Path socketFile, ServerSocketChannel listener, long maxRequestBytes) {
        this.maxRequestBytes = maxRequestBytes;
        this.socketFile = socketFile;
        this.listener = listener;
    }

    /** The caller holds the directory's lock, so a socket found there is stale and is replaced. */
    public static ControlServer bind(Path runDir) throws IOException {
        return bind(runDir, Runtime.getRuntime().maxMemory() / HEAP_PER_REQUEST_BYTE);
    }

    static ControlServer bind(Path runDir, long maxRequestBytes) throws IOException {
        Path socketFile = SocketFile.in(runDir);
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            bindInPrivate(listener, runDir);
            return new ControlServer(socketFile, listener, maxRequestBytes);
        } catch (IOException e) {
            listener.close();
            throw new CommandException(
                    Syndrome.DIRECTORY_UNUSABLE,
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
        Connection connection = new Connection(channel, handler, this::claim);
        if (!listener.isOpen()) {
            connection.close();
        } else if (connections.size() >= MAX_CLIENTS && !evictOne(_ -> true)) {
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

    /** Large requests share one limit, and one that has stalled gives way to one that has not. */
    private void claim(Connection claimant, long bytes) throws IOException {
        if (bytes > maxRequestBytes) {
            throw new CommandException(
                    Syndrome.COMMAND_TOO_LONG,
                    "the request is too long; the limit is %d bytes, or %d values; split it, or raise the daemon's heap with UBSWITCH_JAVA_OPTS=-Xmx..."
                            .formatted(
                                    Math.min(maxRequestBytes, Connection.MAX_REQUEST_BYTES),
                                    maxRequestBytes / Connection.BYTES_PER_VALUE));
        }
        while (isLarge(claimant) && heldByLargeRequests() > maxRequestBytes) {
            if (!evictOne(other -> !other.equals(claimant) && isLarge(other))) {
                throw new CommandException(
                        Syndrome.DAEMON_BUSY,
                        "the daemon is carrying out another large request; try again");
            }
        }
    }

    private long heldByLargeRequests() {
        return connections.stream().filter(this::isLarge).mapToLong(Connection::heldBytes).sum();
    }

    private boolean isLarge(Connection connection) {
        return connection.heldBytes() > maxRequestBytes / SMALL_REQUESTS_PER_LIMIT;
    }

    private boolean evictOne(Predicate<Connection> isCandidate) throws IOException {
        Optional<Connection> idlest =
                connections.stream()
                        .filter(isCandidate.and(connection -> !connection.isHandling()))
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
