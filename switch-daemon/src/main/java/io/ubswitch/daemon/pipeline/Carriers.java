package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.DeviceAddress;
import io.ubswitch.config.HostPort;
import io.ubswitch.config.Medium;
import io.ubswitch.config.PortConfig;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.TunDevice;
import io.ubswitch.ports.UdpSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** Opens what moves each type of port's datagrams. */
final class Carriers {
    private Carriers() {}

    static Carrier open(PortConfig port) throws IOException {
        return switch (port.medium()) {
            case Medium.Aeron aeron -> AeronPorts.open(port.name(), aeron);
            case Medium.Socket socket -> openSocket(socket);
            case Medium.Device device ->
                    TunDevice.open(
                            device.name(),
                            device.addresses().stream().map(Carriers::address).toList(),
                            device.mtuBytes());
        };
    }

    /** A name may have addresses of both families; the two ends need one in common. */
    private static UdpSocket openSocket(Medium.Socket config) throws IOException {
        InetAddress[] peers = resolve(config.peer());
        for (InetAddress listen : resolve(config.listen())) {
            for (InetAddress peer : peers) {
                if (listen.getClass() == peer.getClass()) {
                    return UdpSocket.open(
                            new InetSocketAddress(listen, config.listen().port()),
                            new InetSocketAddress(peer, config.peer().port()),
                            config.mtuBytes().orElse(Integer.MAX_VALUE));
                }
            }
        }
        throw new IOException(
                "listen %s and peer %s must both be IPv4 or both IPv6"
                        .formatted(config.listen(), config.peer()));
    }

    private static TunDevice.Address address(DeviceAddress address) {
        return new TunDevice.Address(InetAddress.ofLiteral(address.host()), address.prefixLength());
    }

    private static InetAddress[] resolve(HostPort address) throws IOException {
        try {
            return InetAddress.getAllByName(address.host());
        } catch (UnknownHostException failure) {
            throw new IOException("cannot find the address of " + address.host(), failure);
        }
    }
}
