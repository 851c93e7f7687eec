package io.ubswitch.lab.up;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.NoDaemonException;
import io.ubswitch.daemon.control.SocketFile;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A supervisor's socket. A connection carries one JSON request and one reply, each to its end. */
final class LabSocket {
    private static final int MAX_REQUEST_BYTES = 4096;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    interface Service {
        Map<String, Object> serve(LabRequest request) throws IOException;
    }

    private LabSocket() {}

    /** Serves until the result is closed. */
    static Closeable listen(Path directory, Service service) throws IOException {
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        SocketFile.withAddress(directory, server::bind);
        Thread.ofPlatform().name("lab-socket").daemon().start(() -> accept(server, service));
        return server;
    }

    static JsonObject call(Path directory, LabRequest request) throws IOException {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            try {
                SocketFile.withAddress(directory, channel::connect);
            } catch (SocketException _) {
                throw new NoDaemonException(
                        "the lab in %s is not up; see 'ubswitch lab status'".formatted(directory));
            }
            CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .execute(() -> closeQuietly(channel));
            JsonObject reply = exchange(channel, request);
            if (reply.has("error")) {
                throw CommandException.fromJson(reply);
            }
            return reply;
        }
    }

    private static JsonObject exchange(SocketChannel channel, LabRequest request)
            throws CommandException {
        try {
            Channels.newOutputStream(channel).write(Json.toBytes(request.toJson()));
            channel.shutdownOutput();
            return Json.parse(Channels.newInputStream(channel).readAllBytes());
        } catch (IOException | Json.MalformedException e) {
            throw new CommandException(
                    Syndrome.DAEMON_SILENT,
                    "the lab's supervisor does not answer; 'ubswitch lab down' ends it all the"
                            + " same",
                    e);
        }
    }

    private static void accept(ServerSocketChannel server, Service service) {
        while (server.isOpen()) {
            try {
                SocketChannel client = server.accept();
                Thread.ofPlatform().daemon().start(() -> answer(client, service));
            } catch (IOException _) {
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos()); // Out of descriptors.
            }
        }
    }

    private static void answer(SocketChannel client, Service service) {
        try (client) {
            byte[] request = Channels.newInputStream(client).readNBytes(MAX_REQUEST_BYTES);
            Map<String, Object> reply;
            try {
                reply = service.serve(LabRequest.fromJson(Json.parse(request)));
            } catch (IOException | Json.MalformedException | InvalidValueException e) {
                reply = CommandException.of(e, Syndrome.COMMAND_FAILED).toJson();
            }
            Channels.newOutputStream(client).write(Json.toBytes(reply));
        } catch (IOException _) {
            // The client has left.
        }
    }

    private static void closeQuietly(SocketChannel channel) {
        try {
            channel.close();
        } catch (IOException _) {
            // It is closed all the same.
        }
    }
}
