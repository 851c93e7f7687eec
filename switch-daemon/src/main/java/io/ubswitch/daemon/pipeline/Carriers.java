package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.DeviceAddress;
import io.ubswitch.config.HostPort;
import io.ubswitch.config.Medium;
import io.ubswitch.config.PortConfig;
import io.ubswitch.link.LinkKey;
import io.ubswitch.ports.AeronProvider;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.TunDevice;
import io.ubswitch.ports.UdpSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Opens what moves each type of port's datagrams. */
final class Carriers {
    private record Ends(InetSocketAddress listen, InetSocketAddress peer) {}

    private Carriers() {}

    static Carrier open(PortConfig port) throws IOException {
        return switch (port.medium()) {
            case Medium.Aeron aeron -> AeronPorts.open(port.name(), aeron);
            case Medium.Socket socket -> openSocket(socket);
            case Medium.Device device ->
                    TunDevice.open(device.name(), addressesOf(device), device.mtuBytes());
        };
    }

    /** Whether a medium cannot be opened until this port has closed. */
    static boolean excludes(OpenPort holder, Medium wanted) throws IOException {
        Medium held = holder.medium();
        if (wanted instanceof Medium.Socket socket && holder.carrier() instanceof UdpSocket open) {
            return open.occupies(endsOf(socket).listen());
        }
        if (wanted instanceof Medium.Device device && held instanceof Medium.Device old) {
            return old.name().equals(device.name());
        }
        if (wanted instanceof Medium.Aeron aeron && held instanceof Medium.Aeron old) {
            return old.stream() == aeron.stream() && listenOf(old).equals(listenOf(aeron));
        }
        return listenOf(held).isPresent() && listenOf(held).equals(listenOf(wanted));
    }

    /** Fails as opening would, as far as that can be told while another port holds the address. */
    static void rehearse(PortConfig port, @Nullable LinkKey key, Medium held) throws IOException {
        switch (port.medium()) {
            case Medium.Aeron aeron -> rehearse(port.name(), aeron, held);
            case Medium.Socket socket -> {
                Ends ends = endsOf(socket);
                var anyPort = new InetSocketAddress(ends.listen().getAddress(), 0);
                try (UdpSocket trial = UdpSocket.open(anyPort, ends.peer(), mtuOf(socket))) {
                    PortCompiler.requireWorkable(port, trial, key);
                }
            }
            case Medium.Device device ->
                    TunDevice.requireMayConfigure(
                            device.name(), addressesOf(device), device.mtuBytes());
        }
    }

    /**
     * Another stream of the same channels is free, unless another driver or port has the socket.
     */
    private static void rehearse(String name, Medium.Aeron wanted, Medium held) throws IOException {
        boolean sharesDriver =
                held instanceof Medium.Aeron old && old.directory().equals(wanted.directory());
        if (!sharesDriver && listenOf(wanted).isPresent()) {
            AeronProvider.load();
            return;
        }
        int spareStream = ThreadLocalRandom.current().nextInt(1 << 30, Integer.MAX_VALUE);
        var trial =
                new Medium.Aeron(
                        wanted.listen(),
                        wanted.peer(),
                        spareStream,
                        wanted.directory(),
                        wanted.isExternal());
        AeronPorts.open(name, trial).close();
    }

    private static Optional<HostPort> listenOf(Medium medium) {
        return switch (medium) {
            case Medium.Aeron aeron -> aeron.listen().endpoint();
            case Medium.Socket socket -> Optional.of(socket.listen());
            case Medium.Device _ -> Optional.empty();
        };
    }

    private static UdpSocket openSocket(Medium.Socket config) throws IOException {
        Ends ends = endsOf(config);
        return UdpSocket.open(ends.listen(), ends.peer(), mtuOf(config));
    }

    private static int mtuOf(Medium.Socket config) {
        return config.mtuBytes().orElse(Integer.MAX_VALUE);
    }

    /** A name may have addresses of both families; the two ends need one in common. */
    private static Ends endsOf(Medium.Socket config) throws IOException {
        InetAddress[] peers = resolve(config.peer());
        for (InetAddress listen : resolve(config.listen())) {
            for (InetAddress peer : peers) {
                if (listen.getClass() == peer.getClass()) {
                    return new Ends(
                            new InetSocketAddress(listen, config.listen().port()),
                            new InetSocketAddress(peer, config.peer().port()));
                }
            }
        }
        throw new IOException(
                "listen %s and peer %s must both be IPv4 or both IPv6"
                        .formatted(config.listen(), config.peer()));
    }

    private static List<TunDevice.Address> addressesOf(Medium.Device device) {
        return device.addresses().stream().map(Carriers::address).toList();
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
