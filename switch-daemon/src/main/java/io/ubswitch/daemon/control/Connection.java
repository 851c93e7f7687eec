package io.ubswitch.daemon.control;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.daemon.Json;
import io.ubswitch.daemon.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.BufferedInputStream;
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
    static final int MAX_REQUEST_BYTES = 1 << 20;

    private final SocketChannel channel;
    private final InputStream in;
    private final OutputStream out;
    private final ControlServer.Handler handler;
    private Runnable closeAction = () -> {};
    private volatile boolean handling;
    private volatile long lastActiveNs = System.nanoTime();

    Connection(SocketChannel channel, ControlServer.Handler handler) {
        this.channel = channel;
        this.in = new BufferedInputStream(Channels.newInputStream(channel));
        this.out = new BufferedOutputStream(Channels.newOutputStream(channel));
        this.handler = handler;
    }

    static CommandException tooLong() {
        return new CommandException(
                Syndrome.COMMAND_TOO_LONG,
                "the request is too long; the limit is " + MAX_REQUEST_BYTES + " bytes");
    }

    boolean isHandling() {
        return handling;
    }

    long lastActiveNs() {
        return lastActiveNs;
    }

    /** Returns when the client has gone. A last line needs no line feed. */
    void serve() {
        try (channel) {
            var line = new ByteArrayOutputStream();
            for (int next = in.read(); next >= 0; next = in.read()) {
                if (next == '\n') {
                    answer(line);
                } else if (line.size() == MAX_REQUEST_BYTES) {
                    refuse(tooLong());
                    return;
                } else if (line.size() > 0 || !Character.isWhitespace(next)) {
                    line.write(next);
                }
            }
            answer(line);
        } catch (IOException e) {
            LoggerFactory.getLogger(Connection.class).debug("a control client has gone", e);
        } finally {
            closeAction.run();
        }
    }

    private void answer(ByteArrayOutputStream line) throws IOException {
        if (line.size() > 0) {
            Json.writeLine(replyTo(line.toByteArray()), out);
            line.reset();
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
