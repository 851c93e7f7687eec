package io.ubswitch.ports;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One end of a link over Aeron.
 *
 * @param listen the URI of the channel to receive from
 * @param peer the URI of the channel to send to
 * @param stream 1 or more, and the same at both ends
 * @param directory the media driver's; null for the usual one of an embedded driver
 * @param isExternal whether some other program runs the driver
 */
public record AeronSettings(
        String listen, String peer, int stream, @Nullable Path directory, boolean isExternal) {
    public static final String IPC = "aeron:ipc";

    /** The channel with this endpoint, or IPC if there is none. */
    public static String channel(@Nullable InetSocketAddress endpoint) {
        return endpoint == null ? IPC : "aeron:udp?endpoint=" + SocketAddresses.toText(endpoint);
    }

    public boolean isIpc() {
        return listen.startsWith(IPC);
    }
}
