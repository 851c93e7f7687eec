package io.ubswitch.ports;

import static io.ubswitch.ports.MessageVector.SOL_UDP;
import static io.ubswitch.ports.UdpSocket.SOL_SOCKET;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** What the kernel grants a UDP socket that asks for all that a port does. */
public record UdpAbilities(
        int receiveBufferBytes, int sendBufferBytes, boolean hasGso, boolean hasGro) {
    /** Asks on a socket that is never bound, and so neither sends nor receives. */
    public static UdpAbilities find() throws IOException {
        var libc = new Libc();
        int fd = UdpSocket.create(libc, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        try {
            return new UdpAbilities(
                    grantedBytes(libc, fd, UdpSocket.SO_RCVBUF),
                    grantedBytes(libc, fd, UdpSocket.SO_SNDBUF),
                    libc.setOption(fd, SOL_UDP, MessageVector.UDP_SEGMENT, 0) == 0,
                    libc.setOption(fd, SOL_UDP, MessageVector.UDP_GRO, 1) == 0);
        } finally {
            libc.close(fd);
        }
    }

    /** The kernel reports twice what it granted. */
    private static int grantedBytes(Libc libc, int fd, int buffer) throws IOException {
        libc.check(
                libc.setOption(fd, SOL_SOCKET, buffer, UdpSocket.WANTED_BUFFER_BYTES),
                "cannot size a socket's buffer");
        return libc.getOption(fd, SOL_SOCKET, buffer, 1)[0] / 2;
    }
}
