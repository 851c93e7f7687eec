package io.ubswitch.perf.compare;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.perf.forward.Wiring;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Three network namespaces in a line, joined by veth pairs: the source's, the device's and the
 * sink's. They have no names, so they go with the lab's processes, however those end.
 */
final class Namespaces {
    /** The middle's device toward the source. */
    static final String INGRESS = "ingress";

    static final String EGRESS = "egress";

    private static final String HOST_DEVICE = "host";
    private static final int UDP_PORT = 9000;
    private static final int SINK_CNA = 0x000202;

    private final Lab lab;
    private final long source;
    private final long middle;
    private final long sink;

    Namespaces(Lab lab) throws IOException {
        Programs.require("unshare", "nsenter", "ip");
        if (!Programs.succeeds("unshare", "--net", "true")) {
            throw new Contender.UnavailableException("network namespaces need root");
        }
        this.lab = lab;
        source = create();
        middle = create();
        sink = create();
        connect(INGRESS, source);
        connect(EGRESS, sink);
    }

    /** What to put before a command for it to run in the device's namespace. */
    List<String> inMiddle() {
        return inside(middle);
    }

    /** Gives each pair a subnet, for a device that has sockets. */
    Wiring routed(PortType type) throws IOException {
        return enter(
                Wiring.switched(
                        type,
                        address(source, HOST_DEVICE, "198.18.1.1"),
                        address(middle, INGRESS, "198.18.1.2"),
                        address(middle, EGRESS, "198.18.2.2"),
                        address(sink, HOST_DEVICE, "198.18.2.1"),
                        SINK_CNA));
    }

    /**
     * Puts both hosts in one subnet, for a device that bridges Ethernet frames in user space. Such
     * a device would pass on checksums that were left to the hardware, so they are not.
     */
    Wiring bridged() throws IOException {
        for (long host : List.of(source, sink)) {
            run(host, "ethtool -K " + HOST_DEVICE + " tx off");
        }
        return enter(
                Wiring.direct(
                        PortType.RAW,
                        address(source, HOST_DEVICE, "198.18.0.1"),
                        address(sink, HOST_DEVICE, "198.18.0.2")));
    }

    private long create() throws IOException {
        String hold = "ip link set lo up && echo held && exec sleep infinity";
        Child holder = lab.start("a namespace", List.of("unshare", "--net", "sh", "-c", hold));
        holder.awaitText("held");
        return holder.pid();
    }

    private void connect(String device, long host) throws IOException {
        run(
                middle,
                "ip link add name %s up type veth peer name %s netns %d"
                        .formatted(device, HOST_DEVICE, host));
        run(host, "ip link set dev " + HOST_DEVICE + " up");
    }

    private HostPort address(long namespace, String device, String ip) throws IOException {
        run(namespace, "ip address add " + ip + "/24 dev " + device);
        return new HostPort(ip, UDP_PORT);
    }

    private Wiring enter(Wiring wiring) {
        return wiring.inNamespaces(file(source), file(sink));
    }

    private void run(long namespace, String command) throws IOException {
        Programs.run(lab, command, Programs.join(inside(namespace), command.split(" ", -1)));
    }

    private static List<String> inside(long namespace) {
        return List.of("nsenter", "--net=" + file(namespace));
    }

    private static Path file(long namespace) {
        return Path.of("/proc/" + namespace, "ns", "net");
    }
}
