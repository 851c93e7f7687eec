package io.ubswitch.deploy.fuzz;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** For parsers that read only from a Unix socket, which a target makes in its own directory. */
public final class LocalSocket {
    private LocalSocket() {}

    /** Connects, and sends these bytes and then the end. They must fit in the socket's buffer. */
    public static SocketChannel send(Path socket, byte[] bytes) throws IOException {
        var channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
        Channels.newOutputStream(channel).write(bytes);
        return channel.shutdownOutput();
    }
}
