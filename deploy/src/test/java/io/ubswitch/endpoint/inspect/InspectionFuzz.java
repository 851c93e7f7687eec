package io.ubswitch.endpoint.inspect;

import static io.ubswitch.deploy.fuzz.Invariants.check;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import io.ubswitch.deploy.fuzz.LocalSocket;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Requests to an endpoint's inspection socket. Each gets a line of JSON, which is a report only if
 * it asked for one.
 */
public final class InspectionFuzz implements FuzzTarget {
    /** The server reads no more, and to leave bytes unread would reset the connection. */
    private static final int READ_BYTES = 64;

    private final InspectionServer server;
    private final Path socket;

    public InspectionFuzz(Path scratch) throws IOException {
        server =
                InspectionServer.start(
                        scratch,
                        "0x000001",
                        hasDetails -> Map.of("asked", hasDetails ? "details" : "summary"));
        socket = scratch.resolve("0x000001" + SocketDirectory.SUFFIX);
    }

    @Override
    public List<byte[]> seeds() {
        return Inputs.texts("summary\n", " details\r\n");
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        byte[] request = Arrays.copyOf(input, Math.min(input.length, READ_BYTES));
        JsonObject reply;
        try (var channel = LocalSocket.send(socket, request)) {
            reply = Json.parse(Channels.newInputStream(channel).readAllBytes());
        }
        if (reply.has("error")) {
            return false;
        }
        check(
                new String(request, US_ASCII).strip().equals(reply.text("asked")),
                "the report is the one that was asked for");
        return true;
    }

    @Override
    public int quickCases() {
        return 10;
    }

    @Override
    public void close() {
        server.close();
    }
}
