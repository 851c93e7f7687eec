package io.ubswitch.lab;

import io.ubswitch.config.HostPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Loopback addresses that were free, for both UDP and TCP, when they were first asked for. */
public final class FreePorts {
    private static final String LOOPBACK = "127.0.0.1";

    /** Below the range from which Linux numbers unbound sockets, so few programs compete. */
    private static final int FIRST_PORT = 20_000;

    private static final int END_PORT = 32_768;
    private static final int MAX_DRAWS = 1000;

    private final RandomGenerator random = new SecureRandom();
    private final Map<String, HostPort> byLabel = new HashMap<>();

    FreePorts() {}

    /** The same label always gives the same address, and different labels different ones. */
    public HostPort address(String label) {
        return byLabel.computeIfAbsent(label, _ -> draw());
    }

    /** {@link #address} in the form that sockets take. */
    public InetSocketAddress socketAddress(String label) {
        return onLoopback(address(label));
    }

    boolean areAllFree() {
        return byLabel.values().stream().allMatch(address -> isFree(onLoopback(address)));
    }

    private HostPort draw() {
        for (int draw = 0; draw < MAX_DRAWS; draw++) {
            var address = new HostPort(LOOPBACK, random.nextInt(FIRST_PORT, END_PORT));
            if (!byLabel.containsValue(address) && isFree(onLoopback(address))) {
                return address;
            }
        }
        throw new UncheckedIOException(
                new IOException(
                        "found no free port from %d to %d on %s"
                                .formatted(FIRST_PORT, END_PORT - 1, LOOPBACK)));
    }

    private static InetSocketAddress onLoopback(HostPort address) {
        return new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), address.port());
    }

    /** Whether both UDP and TCP could listen there just now. */
    public static boolean isFree(InetSocketAddress address) {
        try (var _ = new DatagramSocket(address);
                var tcp = new ServerSocket()) {
            tcp.bind(address);
            return true;
        } catch (BindException _) {
            return false;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
