package io.ubswitch.deploy;

import io.ubswitch.config.HostPort;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.Host;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** A UDP socket in another namespace. It sends some datagrams, then prints those that arrive. */
final class UdpPeer {
    private static final String READY = "ready";

    private UdpPeer() {}

    static Child start(Namespace namespace, String listen, String to, List<byte[]> datagrams)
            throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        Stream<String> command =
                Stream.concat(
                        Stream.of(java, "-cp", classPath, UdpPeer.class.getName(), listen, to),
                        datagrams.stream().map(HexFormat.of()::formatHex));
        Child peer = namespace.start(command.toArray(String[]::new));
        peer.awaitReady(() -> peer.errors().contains(READY));
        return peer;
    }

    /** Each line is "ADDRESS PORT HEX". */
    static List<String> awaitLines(Child peer, int count) throws IOException {
        peer.awaitReady(() -> peer.output().chars().filter(c -> c == '\n').count() >= count);
        return peer.output().lines().toList();
    }

    static void main(String[] arguments) throws IOException {
        try (var socket = DatagramChannel.open()) {
            socket.bind(Host.resolve(HostPort.parse(arguments[0])));
            for (int i = 2; i < arguments.length; i++) {
                socket.send(
                        ByteBuffer.wrap(HexFormat.of().parseHex(arguments[i])),
                        Host.resolve(HostPort.parse(arguments[1])));
            }
            System.err.println(READY);
            var buffer = ByteBuffer.allocate(1 << 16);
            while (socket.receive(buffer.clear()) instanceof InetSocketAddress from) {
                System.out.printf(
                        "%s %d %s%n",
                        from.getAddress().getHostAddress(),
                        from.getPort(),
                        HexFormat.of().formatHex(buffer.array(), 0, buffer.position()));
            }
        }
    }
}
