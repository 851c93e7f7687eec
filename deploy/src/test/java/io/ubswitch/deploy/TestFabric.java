package io.ubswitch.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Counter;
import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.lab.Program;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A real {@code ubswitchd} with something on each port, all on loopback. Ports are named by a
 * letter: {@code a} leads to CNA 0x000101, {@code b} to 0x000202, and so on.
 */
final class TestFabric implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Attaches things to the ports. It runs again if another program takes an address first. */
    interface Wiring {
        void attach(TestFabric fabric) throws IOException;
    }

    private final Lab lab = Lab.open();
    private final List<Closeable> sockets = new ArrayList<>();
    private final Map<String, Context> contexts = new HashMap<>();
    private final Map<String, UdpProxy> proxies = new HashMap<>();
    private final Map<String, Child> processes = new HashMap<>();
    private final Map<String, DatagramChannel> channels = new HashMap<>();
    private final StringBuilder ports = new StringBuilder();
    private final StringBuilder routes = new StringBuilder();
    private final LabSwitch daemon;
    private FreePorts addresses;

    TestFabric(String queueTimeout, Wiring wiring) throws IOException {
        try {
            daemon = lab.onFreePorts(free -> start(free, queueTimeout, wiring));
        } catch (IOException failure) {
            close();
            throw failure;
        }
    }

    static int cna(String port) {
        return (port.charAt(0) - 'a' + 1) * 0x101;
    }

    /** Attaches an endpoint in this JVM. The settings are further keys of its port. */
    void attachEndpoint(String port, String... settings) throws IOException {
        addPort(port, hostAddress(port), settings);
        openContext(port, portAddress(port));
    }

    void attachEndpointByProxy(String port, double faultRate, String... settings)
            throws IOException {
        HostPort proxy = addresses.address("proxy " + port);
        addPort(port, proxy, settings);
        proxies.put(
                port,
                new UdpProxy(
                        bind(proxy),
                        Host.resolve(hostAddress(port)),
                        Host.resolve(portAddress(port)),
                        faultRate,
                        cna(port)));
        openContext(port, proxy);
    }

    /** Attaches a {@link Responder} that is a process of its own. */
    void attachProcess(String port, String... settings) throws IOException {
        addPort(port, hostAddress(port), settings);
        var program = new Program("ubperf", Responder.class.getName());
        var arguments = List.of("" + cna(port), "" + hostAddress(port), "" + portAddress(port));
        Child process = lab.start("responder " + port, program, arguments);
        process.awaitText(Responder.READY);
        processes.put(port, process);
    }

    /** Attaches a bare socket, as the port's peer. */
    void attachSocket(String port, String... settings) throws IOException {
        addPort(port, hostAddress(port), settings);
        channels.put(port, bind(hostAddress(port)));
    }

    LabSwitch daemon() {
        return daemon;
    }

    Context context(String port) {
        return contexts.get(port);
    }

    UdpProxy proxy(String port) {
        return proxies.get(port);
    }

    Child process(String port) {
        return processes.get(port);
    }

    DatagramChannel socket(String port) {
        return channels.get(port);
    }

    HostPort portAddress(String port) {
        return addresses.address("port " + port);
    }

    PortStatus status(String port) throws IOException {
        return daemon.ports().stream().filter(it -> it.name().equals(port)).findAny().orElseThrow();
    }

    /** The config file's ports and routes. */
    String settings() {
        return "ports:\n" + ports + "routes:\n" + routes;
    }

    /** Traffic that is ready to start. */
    Traffic traffic(String from, String to) throws Exception {
        if (contexts.containsKey(to)) {
            Responder.serve(context(to));
        }
        return new Traffic(context(from), cna(to));
    }

    /** Waits until nothing is queued, and every frame that came in is accounted for. */
    void awaitBalance() {
        await().atMost(PATIENCE).untilAsserted(this::assertBalance);
    }

    /** Waits until these ports and their endpoints agree on how many frames crossed each link. */
    void awaitLosslessLinks(String... names) {
        for (String port : names) {
            await().atMost(PATIENCE).untilAsserted(() -> assertLossless(port));
        }
    }

    @Override
    public void close() throws IOException {
        try (lab) {
            closeSockets();
        }
    }

    private void assertBalance() throws IOException {
        List<PortStatus> all = daemon.ports();
        assertThat(all).allMatch(port -> port.queuedBytes() == 0, "nothing is queued");
        assertThat(all.stream().mapToLong(PortStatus::rxFrames).sum())
                .as("frames received by %s", all)
                .isEqualTo(
                        all.stream()
                                .mapToLong(
                                        it -> it.txFrames() + it.droppedFrames() + it.localFrames())
                                .sum());
    }

    private void assertLossless(String port) throws IOException {
        PortStatus status = status(port);
        assertThat(status.rxFrames()).isEqualTo(context(port).count(Counter.FRAMES_SENT));
        assertThat(status.txFrames()).isEqualTo(context(port).count(Counter.FRAMES_RECEIVED));
    }

    private LabSwitch start(FreePorts free, String queueTimeout, Wiring wiring) throws IOException {
        addresses = free;
        ports.setLength(0);
        routes.setLength(0);
        try {
            wiring.attach(this);
            return lab.startSwitch("sw", "queue-timeout: " + queueTimeout + "\n" + settings());
        } catch (IOException failure) {
            closeSockets();
            throw failure;
        }
    }

    private HostPort hostAddress(String port) {
        return addresses.address("host " + port);
    }

    private void addPort(String port, HostPort peer, String... settings) {
        ports.append(
                "  - name: %s\n    listen: %s\n    peer: %s\n"
                        .formatted(port, portAddress(port), peer));
        for (String setting : settings) {
            ports.append("    ").append(setting).append('\n');
        }
        routes.append("  - {to: %d, via: %s}\n".formatted(cna(port), port));
    }

    private void openContext(String port, HostPort peer) throws IOException {
        var host = new Host(port, cna(port), hostAddress(port), peer);
        // These tests are about credits and queues, which congestion control would keep from
        // filling.
        Context context =
                host.context()
                        .peerTimeout(PATIENCE)
                        .congestionControl(CongestionControl::none)
                        .open();
        sockets.add(context::close);
        contexts.put(port, context);
    }

    private DatagramChannel bind(HostPort address) throws IOException {
        DatagramChannel channel = DatagramChannel.open();
        sockets.add(channel);
        return channel.bind(Host.resolve(address));
    }

    private void closeSockets() throws IOException {
        while (!sockets.isEmpty()) {
            sockets.removeLast().close();
        }
    }
}
