package io.ubswitch.daemon.control;

import io.ubswitch.config.FileErrors;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.config.edit.EditJson;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.daemon.status.Stats;
import io.ubswitch.status.Syndrome;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Talks to a running daemon, and loads none of its libraries. For one thread at a time. A failure,
 * a refusal included, is a {@link CommandException}.
 */
public final class ControlClient implements Closeable {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
    private static final int CHUNK_BYTES = 64 << 10;

    /** A million routes can take a busy host a minute. */
    private static final int TIMEOUTS_FOR_LONG_WORK = 10;

    private final Path runDir;
    private final Duration timeout;
    private final SocketChannel channel;
    private final Selector selector;

    private ControlClient(Path runDir, Duration timeout, SocketChannel channel) throws IOException {
        this.runDir = runDir;
        this.timeout = timeout;
        this.channel = channel;
        this.selector = Selector.open();
    }

    /** Does the slow part of a first call, so that a short-lived program can do it meanwhile. */
    public static void loadClasses() {
        Json.parse(Json.toBytes(Request.STATS.toJson(Map.of())));
        try (var _ = SocketChannel.open(StandardProtocolFamily.UNIX);
                var _ = Selector.open()) {
            // Opening them has loaded their classes.
        } catch (IOException _) {
            // A call that needs them will meet the same failure, and report it.
        }
    }

    /**
     * A daemon that is starting answers its first request once it is ready.
     *
     * @throws NoDaemonException if none listens in that directory, or not yet
     */
    public static ControlClient connect(Path runDir) throws IOException {
        return connect(runDir, DEFAULT_TIMEOUT);
    }

    /** As {@link #connect(Path)}, giving up on a daemon that is silent for {@code timeout}. */
    public static ControlClient connect(Path runDir, Duration timeout) throws IOException {
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            channel.configureBlocking(false);
            SocketFile.withAddress(runDir, channel::connect);
            return new ControlClient(runDir, timeout, channel);
        } catch (IOException e) {
            channel.close();
            if (e instanceof ConnectException || isMissing(SocketFile.in(runDir))) {
                throw new NoDaemonException(
                        "no daemon is running in "
                                + runDir
                                + "; start ubswitchd, or give its run-dir with --run-dir");
            }
            throw new CommandException(
                    Syndrome.DAEMON_DENIED,
                    "cannot connect to %s: %s; only the daemon's user and group may"
                            .formatted(SocketFile.in(runDir), FileErrors.reason(e)),
                    e);
        }
    }

    private static boolean isMissing(Path socket) {
        try {
            return !Files.readAttributes(socket, BasicFileAttributes.class).isOther();
        } catch (IOException e) {
            return !(e instanceof AccessDeniedException);
        }
    }

    /** The state and counters of each port, in the order of the config. */
    public List<PortStatus> ports() throws IOException {
        return stats().ports();
    }

    public Stats stats() throws IOException {
        try {
            return Stats.fromJson(call(Request.STATS, Map.of()));
        } catch (Json.MalformedException e) {
            throw notUnderstood(e);
        }
    }

    /** Makes the edits as one commit, and returns its result once it is durable and in force. */
    public JsonObject commit(List<? extends Edit> edits) throws IOException {
        return call(Request.COMMIT, editsAsArguments(edits));
    }

    /** For {@link Request#COMMIT}. The caller may add more. */
    public static Map<String, Object> editsAsArguments(List<? extends Edit> edits) {
        Iterable<Map<String, Object>> json = () -> edits.stream().map(EditJson::write).iterator();
        return Json.object("edits", json);
    }

    /** Sends any request, and returns its result. */
    public JsonObject call(Request request, Map<String, Object> arguments) throws IOException {
        var line = new ByteArrayOutputStream();
        Json.writeLine(request.toJson(arguments), line);
        if (line.size() > Connection.MAX_REQUEST_BYTES) {
            throw Connection.tooLong(Connection.MAX_REQUEST_BYTES);
        }
        try {
            JsonObject reply = Json.parse(exchange(request, ByteBuffer.wrap(line.toByteArray())));
            if (reply.has("error")) {
                throw CommandException.fromJson(reply);
            }
            return reply.object("result");
        } catch (Json.MalformedException e) {
            throw notUnderstood(e);
        }
    }

    private byte[] exchange(Request request, ByteBuffer line) throws IOException {
        boolean isLongWork = request.mayTakeLong() || line.remaining() > CHUNK_BYTES;
        try {
            write(line);
            return readLine(isLongWork ? timeout.multipliedBy(TIMEOUTS_FOR_LONG_WORK) : timeout);
        } catch (IOException e) {
            // A late reply must not be taken for the next request's.
            channel.close();
            String doubt =
                    request.mayChangeAnything() ? "; a change may or may not have been made" : "";
            throw new CommandException(
                    Syndrome.DAEMON_SILENT,
                    "no answer from the daemon in %s: %s%s"
                            .formatted(runDir, FileErrors.reason(e), doubt),
                    e);
        }
    }

    /** A daemon that hangs up on a request says why first, so the reply is still to be read. */
    private void write(ByteBuffer request) throws IOException {
        while (request.hasRemaining()) {
            await(SelectionKey.OP_WRITE, timeout);
            int length = Math.min(request.remaining(), CHUNK_BYTES);
            try {
                int start = request.position();
                request.position(start + channel.write(request.slice(start, length)));
            } catch (IOException _) {
                return;
            }
        }
    }

    private byte[] readLine(Duration limit) throws IOException {
        var line = new ByteArrayOutputStream();
        byte[] chunk = new byte[CHUNK_BYTES];
        int count;
        do {
            await(SelectionKey.OP_READ, limit);
            count = channel.read(ByteBuffer.wrap(chunk));
            if (count < 0) {
                throw new IOException("it closed the connection");
            }
            line.write(chunk, 0, count);
        } while (count == 0 || chunk[count - 1] != '\n');
        return line.toByteArray();
    }

    private void await(int operation, Duration limit) throws IOException {
        channel.register(selector, operation);
        selector.selectedKeys().clear();
        if (selector.select(limit.toMillis()) == 0) {
            throw new IOException("it was silent for " + limit.toSeconds() + " s");
        }
    }

    private IOException notUnderstood(Json.MalformedException cause) {
        return new CommandException(
                Syndrome.DAEMON_NOT_UNDERSTOOD,
                "cannot understand the daemon in %s (%s); use the ubswitch that came with it"
                        .formatted(runDir, cause.getMessage()),
                cause);
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            selector.close();
        }
    }
}
