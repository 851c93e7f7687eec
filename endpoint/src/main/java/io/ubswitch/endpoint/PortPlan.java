package io.ubswitch.endpoint;

import io.ubswitch.endpoint.inspect.Wiring;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.ports.AeronProvider;
import io.ubswitch.ports.AeronSettings;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.UdpSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ports that a new context is to have: the first on UDP or Aeron, and further ones on UDP. */
final class PortPlan {
    private record FurtherPort(InetSocketAddress listen, InetSocketAddress peer, int portCna) {}

    private final List<FurtherPort> furtherPorts = new ArrayList<>();
    private int firstPortCna = NetworkSettings.NO_PORT_CNA;
    private @Nullable InetSocketAddress listen;
    private @Nullable InetSocketAddress peer;
    private int aeronStream;
    private @Nullable Path aeronDirectory;
    private boolean isDriverExternal;

    void setListen(InetSocketAddress address) {
        listen = Checks.udpAddress("listen", address);
    }

    void setPeer(InetSocketAddress address) {
        peer = Checks.udpAddress("peer", address);
    }

    void setFirstCna(int cna) {
        firstPortCna = cna;
    }

    void setAeronStream(int stream) {
        if (stream < 1) {
            throw new IllegalArgumentException("an Aeron stream is 1 or more, not " + stream);
        }
        aeronStream = stream;
    }

    void setAeronDriver(Path directory, boolean isExternal) {
        aeronDirectory = directory;
        isDriverExternal = isExternal;
    }

    int count() {
        return 1 + furtherPorts.size();
    }

    boolean namesALink() {
        return listen != null
                || peer != null
                || !furtherPorts.isEmpty()
                || aeronStream != 0
                || aeronDirectory != null;
    }

    /** Where the first port attaches. */
    String place() {
        return listen == null
                ? "aeron:" + aeronStream
                : listen.getHostString() + ":" + listen.getPort();
    }

    /** The Port CNAs of so many ports, which in a test's fabric can be more than were named. */
    List<Integer> cnas(int portCount) {
        List<Integer> portCnas = new ArrayList<>(List.of(firstPortCna));
        furtherPorts.forEach(port -> portCnas.add(port.portCna()));
        while (portCnas.size() < portCount) {
            portCnas.add(NetworkSettings.NO_PORT_CNA);
        }
        return portCnas;
    }

    List<Wiring> wirings() {
        List<Wiring> wirings = new ArrayList<>();
        wirings.add(Wiring.of(aeronStream == 0 ? "udp" : "aeron", listen, peer));
        furtherPorts.forEach(port -> wirings.add(Wiring.of("udp", port.listen(), port.peer())));
        return wirings;
    }

    void add(InetSocketAddress own, InetSocketAddress otherEnd, int portCna) {
        Checks.within("a context's number of ports", count() + 1, 1, NetworkSettings.MAX_PORTS);
        furtherPorts.add(
                new FurtherPort(
                        Checks.udpAddress("listen", own),
                        Checks.udpAddress("peer", otherEnd),
                        portCna));
    }

    List<Carrier> open() throws IOException {
        List<Carrier> carriers = new ArrayList<>(List.of(openFirstCarrier()));
        try {
            for (FurtherPort port : furtherPorts) {
                carriers.add(UdpSocket.open(port.listen(), port.peer()));
            }
            return carriers;
        } catch (IOException failure) {
            carriers.forEach(Carrier::close);
            throw failure;
        }
    }

    private Carrier openFirstCarrier() throws IOException {
        if (aeronStream == 0 && aeronDirectory != null) {
            throw missing("aeron");
        }
        if (aeronStream != 0 && (listen == null) == (peer == null)) {
            var settings =
                    new AeronSettings(
                            AeronSettings.channel(listen),
                            AeronSettings.channel(peer),
                            aeronStream,
                            aeronDirectory,
                            isDriverExternal);
            System.Logger log = System.getLogger(Context.class.getName());
            return AeronProvider.load()
                    .open(settings, text -> log.log(System.Logger.Level.WARNING, text));
        }
        if (listen == null || peer == null) {
            throw missing(listen == null ? "listen" : "peer");
        }
        return UdpSocket.open(listen, peer);
    }

    private static IllegalStateException missing(String setting) {
        return new IllegalStateException("call " + setting + "(...) before open()");
    }
}
