package io.ubswitch.daemon.control;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.Map;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.LoggerFactory;

/** The daemon's side of one control client: a line in, a line out. */
final class Connection implements Caller {
    static final int MAX_REQUEST_BYTES = 128 << 20;

    private static final int CHUNK_BYTES = 16 << 10;

    /** A list, an object or a further member takes as much heap as this many bytes of text. */
    static final int BYTES_PER_VALUE = 24;

    /** Shares out the memory that requests take. */
    interface Budget {
        /** Returns once the connection may hold this much, and throws if it may not. */
        void claim(Connection connection, long bytes) throws IOException;
    }

    private final SocketChannel channel;
    private final InputStream in;
    private final OutputStream out;
    private final ControlServer.Handler handler;
    private final Budget budget;
    private volatile long heldBytes;
    private long values;
    private Runnable closeAction = () -> {};
    private volatile boolean handling;
    private volatile long lastActiveNs = System.nanoTime();

    Connection(SocketChannel channel, ControlServer.Handler handler, Budget budget) {
        this.channel = channel;
        this.in = Channels.newInputStream(channel);
        this.out = new BufferedOutputStream(Channels.newOutputStream(channel));
        this.handler = handler;
        this.budget = budget;
    }

    static CommandException tooLong(long limitBytes) {
        return new CommandException(
                Syndrome.COMMAND_TOO_LONG,
                "the request is too long; the limit is " + limitBytes + " bytes");
    }

    boolean isHandling() {
        return handling;
    }

    /** The request's length, or more if it is dense with values. */
    long heldBytes() {
        return heldBytes;
    }

    long lastActiveNs() {
        return lastActiveNs;
    }

    /** Returns when the client has gone. A last line needs no line feed. */
    void serve() {
        try (channel) {
            try {
                answerLines();
            } catch (CommandException e) {
                refuse(e);
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Connection.class).debug("a control client has gone", e);
        } finally {
            closeAction.run();
        }
    }

    private void answerLines() throws IOException {
        byte[] chunk = new byte[CHUNK_BYTES];
        var line = new ByteArrayOutputStream();
        for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
            int start = 0;
            for (int end = 0; end < count; end++) {
                if (chunk[end] == '\n') {
                    extend(line, chunk, start, end);
                    answer(line);
                    line = new ByteArrayOutputStream();
                    start = end + 1;
                } else if (end == start && line.size() == 0 && Character.isWhitespace(chunk[end])) {
                    start++;
                }
            }
            extend(line, chunk, start, count);
        }
        answer(line);
    }

    private void extend(ByteArrayOutputStream line, byte[] chunk, int start, int end)
            throws IOException {
        int length = line.size() + end - start;
        if (length > MAX_REQUEST_BYTES) {
            throw tooLong(MAX_REQUEST_BYTES);
        }
        for (int at = start; at < end; at++) {
            if (chunk[at] == '{' || chunk[at] == '[' || chunk[at] == ',') {
                values++;
            }
        }
        heldBytes = Math.max(length, values * BYTES_PER_VALUE);
        lastActiveNs = System.nanoTime();
        budget.claim(this, heldBytes);
        line.write(chunk, start, end - start);
    }

    private void answer(ByteArrayOutputStream line) throws IOException {
        if (line.size() > 0) {
            Json.writeLine(replyTo(line.toByteArray()), out);
            heldBytes = 0;
            values = 0;
        }
    }

    private synchronized Map<String, Object> replyTo(byte[] line) throws ClosedChannelException {
        if (!channel.isOpen()) {
            throw new ClosedChannelException();
        }
        handling = true;
        try {
            JsonObject request = Json.parse(line);
            return Map.of("result", handler.handle(Request.of(request), request, this));
        } catch (Json.MalformedException e) {
            return CommandException.of(e, Syndrome.COMMAND_MALFORMED).toJson();
        } catch (InvalidValueException e) {
            return CommandException.of(e, Syndrome.VALUE_INVALID).toJson();
        } catch (IOException e) {
            return CommandException.of(e, Syndrome.COMMAND_FAILED).toJson();
        } finally {
            lastActiveNs = System.nanoTime();
            handling = false;
        }
    }

    @Override
    public void onClose(Runnable action) {
        closeAction = action;
    }

    @Override
    public String user() throws IOException {
        return channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
    }

    void refuse(CommandException reason) {
        try (channel) {
            Json.writeLine(reason.toJson(), out);
        } catch (IOException e) {
            LoggerFactory.getLogger(Connection.class).debug("a refused client has gone", e);
        }
    }

    /** Waits for a request that is being carried out, but not for the client. */
    synchronized void close() throws IOException {
        channel.close();
    }
}
