package io.ubswitch.lab.live;

import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.ports.UdpSocket;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/**
 * Hands out the ports of one lab. It draws an address of its own from 127.0.0.0/8, so that other
 * labs and programs do not take the ports that wait for its hosts.
 */
public final class Loopback {
    private static final int FIRST_PORT = 10_000;
    private static final int LAST_PORT = 65_535;

    private final String host;
    private int nextPort = FIRST_PORT;

    public Loopback() {
        RandomGenerator random = new SecureRandom();
        host =
                "127.%d.%d.%d"
                        .formatted(
                                random.nextInt(16, 255),
                                random.nextInt(256),
                                random.nextInt(1, 255));
    }

    public static void requireRoomFor(Plan plan, int mostLinks) throws CommandException {
        if (plan.cables().size() > mostLinks) {
            throw new CommandException(
                    Syndrome.CONFIG_INVALID,
                    "%s has %d links, and a live lab may have %d; make it smaller, or use lab run --virtual"
                            .formatted(plan.name(), plan.cables().size(), mostLinks));
        }
    }

    public static UdpSocket open(HostPort listen, HostPort peer) throws IOException {
        UdpSocket socket = UdpSocket.open(socketAddress(listen), socketAddress(peer));
        try {
            socket.forbidFragments();
            return socket;
        } catch (IOException failure) {
            socket.close();
            throw failure;
        }
    }

    /** Passes over ports on which some program listens at every address. */
    public HostPort next() throws IOException {
        while (nextPort <= LAST_PORT) {
            var address = new HostPort(host, nextPort++);
            if (FreePorts.isFree(socketAddress(address))) {
                return address;
            }
        }
        throw new IOException("found too few free ports on " + host);
    }

    private static InetSocketAddress socketAddress(HostPort address) {
        return new InetSocketAddress(InetAddress.ofLiteral(address.host()), address.port());
    }
}
