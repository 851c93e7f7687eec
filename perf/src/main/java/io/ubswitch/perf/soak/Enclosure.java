package io.ubswitch.perf.soak;

import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.ports.NetworkNamespace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The network namespace in which the soak's own fabric runs, with a TUN device for a tun port and
 * one for a uboe port. It has no name, so it goes with the lab's processes, however those end.
 */
final class Enclosure {
    /**
     * A device, and the addresses that live behind it.
     *
     * @param type also the name of the device and of its port
     * @param at the switch that has the port
     */
    record Edge(String type, String at, String ipv4, String ipv6) {
        List<String> addresses() {
            return List.of(ipv4, ipv6);
        }

        Edge opposite() {
            return equals(TUN) ? UBOE : TUN;
        }

        Map<String, String> port() {
            return Map.of("name", type, "type", type, "device", type);
        }

        List<Map<String, String>> routes() {
            List<Map<String, String>> routes = new ArrayList<>();
            addresses().forEach(own -> routes.add(Map.of("to", own, "via", type)));
            opposite()
                    .addresses()
                    .forEach(far -> routes.add(Map.of("to", far, "via", opposite().at)));
            return routes;
        }

        /** The device is persistent, so that it keeps its routes while a daemon restarts. */
        private String setup() {
            return """
            ip tuntap add dev %1$s mode tun
            ip link set dev %1$s addrgenmode none
            ip link set dev %1$s mtu %2$d up
            ip address add %3$s dev %1$s
            ip address add %4$s dev %1$s nodad noprefixroute
            ip route add %5$s dev %1$s
            ip route add %6$s dev %1$s
            """
                    .formatted(type, MTU_BYTES, ipv4, ipv6, opposite().ipv4, opposite().ipv6);
        }
    }

    static final Edge TUN = new Edge("tun", "s0", "198.18.0.1", "2001:db8::1");
    static final Edge UBOE = new Edge("uboe", "s2", "198.18.0.2", "2001:db8::2");
    static final List<Edge> EDGES = List.of(TUN, UBOE);
    static final int MTU_BYTES = 10_136;

    /** All addresses are local, so without these rules no packet would leave the kernel. */
    private static final String RULES =
            """
            for family in -4 -6; do
                ip $family rule add priority 1 iif lo lookup main
                ip $family rule add priority 2 lookup local
                ip $family rule del priority 0
            done
            """;

    private static final String READY = "enclosed";

    private final Child holder;

    /** Throws, with the system's reason, if it cannot be made. */
    Enclosure(Lab lab) throws IOException {
        // It enters itself, so that a missing nsenter shows now.
        var script = new StringBuilder("nsenter --net=/proc/self/ns/net ip link set lo up\n");
        EDGES.forEach(edge -> script.append(edge.setup()));
        script.append(RULES).append("echo " + READY + "; exec sleep infinity");
        holder =
                lab.start(
                        "the network namespace",
                        List.of("setsid", "unshare", "--net", "sh", "-ec", script.toString()));
        holder.awaitReady(() -> holder.output().contains(READY) || !holder.isAlive());
        if (!holder.isAlive()) {
            throw new IOException(holder.errors().lines().findFirst().orElse("unshare has ended"));
        }
    }

    /** What to put before a command for it to run here. */
    List<String> entrance() throws IOException {
        return List.of("nsenter", "--net=" + file());
    }

    /** A socket here that never blocks. */
    DatagramChannel bind(InetSocketAddress address) throws IOException {
        DatagramChannel socket = new NetworkNamespace(file()).open(DatagramChannel::open);
        try {
            socket.bind(address).configureBlocking(false);
            return socket;
        } catch (IOException failure) {
            socket.close();
            throw failure;
        }
    }

    /** Once the holder has ended, its id could lead to a stranger's namespace. */
    private Path file() throws IOException {
        holder.requireAlive();
        return Path.of("/proc/" + holder.pid(), "ns", "net");
    }
}
