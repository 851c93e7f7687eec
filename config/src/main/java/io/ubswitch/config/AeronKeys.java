package io.ubswitch.config;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The keys of a port that make its {@link Medium.Aeron}. One instance reads all of a file's. */
final class AeronKeys {
    static final List<String> KEYS = List.of("listen", "peer", "stream", "driver", "aeron-dir");

    private static final int DEFAULT_STREAM = 1;
    private static final String EXTERNAL = "external";

    /** What only one port can receive from. Each driver has IPC streams of its own. */
    private record Inlet(Optional<HostPort> endpoint, Optional<Path> ipcDirectory, int stream) {}

    private final Map<Inlet, Integer> linesByInlet = new HashMap<>();
    private final ListenAddresses addresses;

    AeronKeys(ListenAddresses addresses) {
        this.addresses = addresses;
    }

    Optional<Medium> read(Fields fields, Function<String, Path> path) {
        Optional<AeronChannel> listen =
                valueOr(fields, "listen", text -> newListen(text, fields), AeronChannel.IPC);
        Optional<AeronChannel> peer =
                valueOr(fields, "peer", AeronChannel::parse, AeronChannel.IPC);
        Optional<Integer> stream = valueOr(fields, "stream", AeronKeys::stream, DEFAULT_STREAM);
        Optional<Path> directory = fields.value("aeron-dir", path);
        boolean isExternal =
                fields.value("driver", text -> Values.choice(text, "embedded", EXTERNAL))
                        .filter(EXTERNAL::equals)
                        .isPresent();
        if (isExternal) {
            fields.require("aeron-dir", "/dev/shm/aeron-USER");
        }
        if (listen.isEmpty() || peer.isEmpty() || stream.isEmpty()) {
            return Optional.empty();
        }
        var medium =
                new Medium.Aeron(listen.get(), peer.get(), stream.get(), directory, isExternal);
        checkChannels(fields, medium.listen(), medium.peer());
        claimInlet(fields, medium);
        return Optional.of(medium);
    }

    static void write(Medium.Aeron aeron, Tree tree) {
        tree.putUnless(AeronChannel.IPC, "listen", aeron.listen(), AeronChannel::uri);
        tree.putUnless(AeronChannel.IPC, "peer", aeron.peer(), AeronChannel::uri);
        tree.put("stream", aeron.stream());
        if (aeron.isExternal()) {
            tree.put("driver", EXTERNAL);
        }
        aeron.directory().ifPresent(directory -> tree.put("aeron-dir", directory.toString()));
    }

    private AeronChannel newListen(String text, Fields fields) {
        AeronChannel listen = AeronChannel.parse(text);
        listen.endpoint().ifPresent(address -> addresses.claim(text, address, true, fields));
        return listen;
    }

    private static int stream(String text) {
        return Values.integer(text, 1, Integer.MAX_VALUE);
    }

    /** Absent if the value is faulty. */
    private static <T> Optional<T> valueOr(
            Fields fields, String key, Function<String, T> parser, T usual) {
        return fields.has(key) ? fields.value(key, parser) : Optional.of(usual);
    }

    private static void checkChannels(Fields fields, AeronChannel listen, AeronChannel peer) {
        if (listen.isIpc() != peer.isIpc()) {
            fields.fault(
                    listen.isIpc() ? "peer" : "listen",
                    "is a UDP channel, so '%s' must be one too; give both, or neither for IPC"
                            .formatted(listen.isIpc() ? "listen" : "peer"));
        } else if (peer.endpoint().filter(HostPort::isWildcard).isPresent()
                || (!peer.isIpc() && peer.endpoint().equals(listen.endpoint()))) {
            fields.fault(
                    "peer",
                    Values.quote(peer.uri())
                            + " leads back to this port; give the address that the other end"
                            + " listens on");
        }
    }

    private void claimInlet(Fields fields, Medium.Aeron medium) {
        var inlet =
                new Inlet(
                        medium.listen().endpoint(),
                        medium.directory().filter(_ -> medium.listen().isIpc()),
                        medium.stream());
        Integer earlier = linesByInlet.putIfAbsent(inlet, fields.lineOf("name"));
        if (earlier != null) {
            fields.fault(
                    "stream",
                    "%d of this channel is taken %s; give each port its own"
                            .formatted(medium.stream(), fields.place(earlier)));
        }
    }
}
