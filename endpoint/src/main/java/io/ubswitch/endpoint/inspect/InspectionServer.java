package io.ubswitch.endpoint.inspect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * An endpoint's read-only Unix socket. A client sends one line and gets one line of JSON. Each has
 * a thread of its own, so that one that is stuck holds up neither the others nor the endpoint.
 */
public final class InspectionServer implements AutoCloseable {
    public static final String SUMMARY = "summary";
    public static final String DETAILS = "details";

    /** A further client takes the place of the oldest. */
    private static final int MAX_CLIENTS = 16;

    private static final int MAX_REQUEST_BYTES = 64;
    private static final long ACCEPT_RETRY_NS = 100_000_000;

    /** Makes a {@link Report}, or a {@link #refusal}. */
    public interface Source {
        Object report(boolean hasDetails);
    }

    private final ServerSocketChannel server;
    private final Path socket;
    private final Source source;
    private final Queue<SocketChannel> clients = new ConcurrentLinkedQueue<>();

    private InspectionServer(ServerSocketChannel server, Path socket, Source source) {
        this.server = server;
        this.socket = socket;
        this.source = source;
    }

    public static InspectionServer start(Path directory, String cna, Source source)
            throws IOException {
        var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        Path socket;
        try {
            socket = SocketName.bind(server, directory, cna);
        } catch (IOException e) {
            server.close();
            throw new IOException(
                    "cannot make the inspection socket in %s (%s); choose a writable directory whose path has at most 88 bytes"
                            .formatted(directory, e),
                    e);
        }
        var started = new InspectionServer(server, socket, source);
        startThread(started::acceptClients);
        return started;
    }

    public static Object refusal(String reason) {
        return Map.of("format", Report.FORMAT, "error", reason);
    }

    @Override
    public synchronized void close() {
        if (server.isOpen()) {
            // The name goes first: once nothing listens, another endpoint may take it.
            quietly(() -> Files.deleteIfExists(socket));
            quietly(server);
            clients.forEach(InspectionServer::quietly);
        }
    }

    private void acceptClients() {
        while (server.isOpen()) {
            try {
                SocketChannel client = server.accept();
                clients.add(client);
                SocketChannel oldest = clients.size() > MAX_CLIENTS ? clients.poll() : null;
                if (oldest != null) {
                    quietly(oldest);
                }
                startThread(() -> serve(client));
            } catch (IOException _) {
                LockSupport.parkNanos(ACCEPT_RETRY_NS); // Closed, or out of descriptors for now.
            }
        }
        clients.forEach(InspectionServer::quietly);
    }

    private void serve(SocketChannel client) {
        try (client) {
            Object reply =
                    switch (readRequest(client)) {
                        case SUMMARY -> source.report(false);
                        case DETAILS -> source.report(true);
                        default -> refusal("ask for 'summary' or 'details'");
                    };
            client.write(ByteBuffer.wrap(ReportJson.of(reply)));
        } catch (IOException _) {
            // The client has left, or has lost its place.
        } finally {
            clients.remove(client);
        }
    }

    private static String readRequest(SocketChannel client) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(MAX_REQUEST_BYTES);
        String text = "";
        while (!text.contains("\n") && client.read(bytes) > 0) {
            text = new String(bytes.array(), 0, bytes.position(), US_ASCII);
        }
        return text.strip();
    }

    private static void startThread(Runnable task) {
        Thread.ofPlatform().name("ubswitch-inspection").daemon().start(task);
    }

    private static void quietly(Closeable step) {
        try {
            step.close();
        } catch (IOException _) {
            // Nobody could act on it, and the next endpoint takes over a name that is left.
        }
    }
}
