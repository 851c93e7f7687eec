package io.ubswitch.perf.forward;

import static io.ubswitch.lab.Host.resolve;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.UdpSocket;
import java.io.IOException;
import java.security.SecureRandom;

/** Our end of one of the switch's ports. */
record Attachment(HostPort switchAddress, UdpSocket socket, Link link) implements AutoCloseable {

    static Attachment open(
            PortType type, HostPort ownAddress, HostPort switchAddress, LinkListener listener)
            throws IOException {
        UdpSocket socket = UdpSocket.open(resolve(ownAddress), resolve(switchAddress));
        if (!type.hasLink()) {
            return new Attachment(
                    switchAddress, socket, new RawLink(socket, listener, new LazyMemory()));
        }
        socket.forbidFragments();
        var settings =
                LinkSettings.defaults(socket.maxDatagramBytes(), socket.receiveBufferBytes());
        var link =
                new ReliableLink(settings, socket, listener, new LazyMemory(), new SecureRandom());
        return new Attachment(switchAddress, socket, link);
    }

    @Override
    public void close() {
        link.close();
        socket.close();
    }
}
