package io.ubswitch.ports;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The settings of a network device in this namespace. A change returns 0, or minus the error
 * number.
 */
final class NetworkDevice implements AutoCloseable {
    /** In a struct ifreq, where the value follows the name. */
    static final long VALUE = 16;

    private static final long REQUEST_BYTES = 40;
    private static final long SIOCGIFFLAGS = 0x8913;
    private static final long SIOCSIFFLAGS = 0x8914;
    private static final long SIOCGIFMTU = 0x8921;
    private static final long SIOCSIFMTU = 0x8922;
    private static final long SIOCGIFINDEX = 0x8933;
    private static final int IFF_UP = 1;

    private static final int AF_NETLINK = 16;
    private static final int SOCK_RAW = 3;
    private static final short RTM_NEWADDR = 20;
    private static final short REQUEST_ACK_REPLACE_CREATE = 0x0505;
    private static final short IFA_LOCAL = 2;
    private static final byte IFA_F_NODAD = 2;
    private static final int ATTRIBUTE_HEADER_BYTES = 4;
    private static final int MESSAGE_BYTES = 256;
    private static final long REPLY_ERROR = 16;

    private final Libc libc;
    private final String name;
    private final int fd;
    private final Arena arena = Arena.ofAuto();
    private final MemorySegment request;

    NetworkDevice(Libc libc, String name) throws IOException {
        this.libc = libc;
        this.name = name;
        fd =
                libc.check(
                        libc.socket(AF_NETLINK, SOCK_RAW | Libc.CLOEXEC),
                        "cannot open a netlink socket to set up " + name);
        request = request(name, arena);
    }

    /** A struct ifreq. */
    static MemorySegment request(String name, Arena arena) {
        MemorySegment request = arena.allocate(REQUEST_BYTES, Long.BYTES);
        request.asSlice(0, VALUE).setString(0, name);
        return request;
    }

    /** It may have been deleted, or moved to another namespace. */
    boolean exists() {
        return libc.ioctl(fd, SIOCGIFINDEX, request.address()) == 0;
    }

    int mtu() throws IOException {
        return query(SIOCGIFMTU).get(JAVA_INT, VALUE);
    }

    int setMtu(int bytes) {
        request.set(JAVA_INT, VALUE, bytes);
        return libc.ioctl(fd, SIOCSIFMTU, request.address());
    }

    int bringUp() throws IOException {
        short flags = query(SIOCGIFFLAGS).get(JAVA_SHORT, VALUE);
        request.set(JAVA_SHORT, VALUE, (short) (flags | IFF_UP));
        return libc.ioctl(fd, SIOCSIFFLAGS, request.address());
    }

    boolean has(TunDevice.Address address) throws IOException {
        NetworkInterface device = NetworkInterface.getByName(name);
        return device != null && device.inetAddresses().anyMatch(address.host()::equals);
    }

    /** The message is an nlmsghdr, an ifaddrmsg and one attribute; see rtnetlink(7). */
    int add(TunDevice.Address address) throws IOException {
        byte[] host = address.host().getAddress();
        boolean isIpv6 = address.host() instanceof Inet6Address;
        MemorySegment memory = arena.allocate(MESSAGE_BYTES, Integer.BYTES);
        ByteBuffer message = memory.asByteBuffer().order(ByteOrder.nativeOrder());
        message.putInt(0).putShort(RTM_NEWADDR).putShort(REQUEST_ACK_REPLACE_CREATE).putLong(0);
        message.put((byte) (isIpv6 ? SocketAddresses.AF_INET6 : SocketAddresses.AF_INET))
                .put((byte) address.prefixLength())
                .put(isIpv6 ? IFA_F_NODAD : 0)
                .put((byte) 0)
                .putInt(query(SIOCGIFINDEX).get(JAVA_INT, VALUE));
        message.putShort((short) (ATTRIBUTE_HEADER_BYTES + host.length))
                .putShort(IFA_LOCAL)
                .put(host);
        message.putInt(0, message.position());

        int result = libc.write(fd, memory.address(), message.position());
        if (result >= 0) {
            result = libc.read(fd, memory.address(), MESSAGE_BYTES);
        }
        return result < 0 ? result : memory.get(JAVA_INT, REPLY_ERROR);
    }

    @Override
    public void close() {
        libc.close(fd);
    }

    private MemorySegment query(long command) throws IOException {
        libc.check(libc.ioctl(fd, command, request.address()), "cannot examine " + name);
        return request;
    }
}
