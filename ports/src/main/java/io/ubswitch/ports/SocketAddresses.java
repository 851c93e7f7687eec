package io.ubswitch.ports;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;

/** Socket addresses as the kernel and as people write them. */
final class SocketAddresses {
    static final int AF_INET = 2;
    static final int AF_INET6 = 10;

    private SocketAddresses() {}

    static int family(InetSocketAddress address) {
        return address.getAddress() instanceof Inet6Address ? AF_INET6 : AF_INET;
    }

    /** A sockaddr_in or a sockaddr_in6. */
    static MemorySegment toNative(InetSocketAddress address, Arena arena) {
        boolean isIpv6 = family(address) == AF_INET6;
        MemorySegment result = arena.allocate(isIpv6 ? 28 : 16, Integer.BYTES);
        result.set(JAVA_SHORT, 0, (short) family(address));
        result.set(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), 2, (short) address.getPort());
        byte[] host = address.getAddress().getAddress();
        MemorySegment.copy(host, 0, result, JAVA_BYTE, isIpv6 ? 8 : 4, host.length);
        if (address.getAddress() instanceof Inet6Address ipv6) {
            result.set(JAVA_INT, 24, ipv6.getScopeId());
        }
        return result;
    }

    static String toText(InetSocketAddress address) {
        String host = address.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }
}
