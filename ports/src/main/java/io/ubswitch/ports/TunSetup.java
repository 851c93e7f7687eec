package io.ubswitch.ports;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.ubswitch.link.IpLink;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalInt;

/** Opens a TUN device and readies it, using no more privilege than that takes. */
final class TunSetup {
    private static final String CLONE_DEVICE = "/dev/net/tun";
    private static final int READ_WRITE = 2;

    private static final long TUNSETIFF = 0x4004_54CAL;
    private static final long TUNSETOFFLOAD = 0x4004_54D0L;
    private static final long TUNGETIFF = 0x8004_54D2L;
    private static final short IFF_TUN = 0x0001;
    private static final short IFF_PERSIST = 0x0800;
    private static final short IFF_NO_PI = 0x1000;

    private static final int EPERM = 1;
    private static final int EACCES = 13;
    private static final int EBUSY = 16;

    private final Libc libc;
    private final String name;

    private TunSetup(Libc libc, String name) {
        this.libc = libc;
        this.name = name;
    }

    /** Returns the descriptor. See {@link TunDevice#open}. */
    static int open(Libc libc, String name, List<TunDevice.Address> addresses, OptionalInt mtuBytes)
            throws IOException {
        var setup = new TunSetup(libc, name);
        int fd = setup.openCloneDevice();
        try {
            boolean isPersistent = setup.attach(fd);
            OptionalInt mtu =
                    isPersistent
                            ? mtuBytes
                            : OptionalInt.of(mtuBytes.orElse(IpLink.MAX_PACKET_BYTES));
            setup.configure(addresses, mtu);
            return fd;
        } catch (IOException failure) {
            libc.close(fd);
            throw failure;
        }
    }

    /** Setting the MTU that a device has already takes the privilege, and does nothing. */
    static void requireMayConfigure(
            Libc libc, String name, List<TunDevice.Address> addresses, OptionalInt mtuBytes)
            throws IOException {
        try (var device = new NetworkDevice(libc, name)) {
            if (!device.exists()) {
                return;
            }
            boolean differs = mtuBytes.isPresent() && mtuBytes.getAsInt() != device.mtu();
            for (TunDevice.Address address : addresses) {
                differs |= !device.has(address);
            }
            if (differs) {
                new TunSetup(libc, name).require(device.setMtu(device.mtu()), "its new settings");
            }
        }
    }

    private int openCloneDevice() throws IOException {
        int fd = libc.open(CLONE_DEVICE, READ_WRITE | Libc.NONBLOCK | Libc.CLOEXEC);
        if (fd >= 0) {
            return fd;
        }
        throw failure(
                "open " + CLONE_DEVICE,
                fd,
                fd == -EACCES
                        ? "let the daemon's user read and write it"
                        : "load the module with 'modprobe tun', or give a container '--device "
                                + CLONE_DEVICE
                                + "'");
    }

    /** Returns whether the device was there before. */
    private boolean attach(int fd) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment request = NetworkDevice.request(name, arena);
            request.set(JAVA_SHORT, NetworkDevice.VALUE, (short) (IFF_TUN | IFF_NO_PI));
            int result = libc.ioctl(fd, TUNSETIFF, request.address());
            if (result < 0) {
                throw failure("open the device " + name, result, attachRemedy(-result));
            }
            // An earlier user may have asked for packets that are uncut or have no checksum.
            libc.check(libc.ioctl(fd, TUNSETOFFLOAD, 0), "cannot reset " + name);
            libc.check(libc.ioctl(fd, TUNGETIFF, request.address()), "cannot examine " + name);
            return (request.get(JAVA_SHORT, NetworkDevice.VALUE) & IFF_PERSIST) != 0;
        }
    }

    private String attachRemedy(int errno) {
        return switch (errno) {
            case EPERM ->
                    "give the daemon CAP_NET_ADMIN, or have root make the device for its user: 'ip"
                            + " tuntap add dev %s mode tun user USER'".formatted(name);
            case EBUSY -> "another program has it open, so stop that or choose another name";
            default -> "if a device of another kind has that name, choose another";
        };
    }

    private void configure(List<TunDevice.Address> addresses, OptionalInt mtu) throws IOException {
        try (var device = new NetworkDevice(libc, name)) {
            if (mtu.isPresent() && device.mtu() != mtu.getAsInt()) {
                require(device.setMtu(mtu.getAsInt()), "the MTU " + mtu.getAsInt());
            }
            for (TunDevice.Address address : addresses) {
                int result = device.add(address);
                if (result != -EPERM || !device.has(address)) {
                    String text = address.host().getHostAddress() + "/" + address.prefixLength();
                    require(result, "the address " + text);
                }
            }
            // Without the privilege for this, the port is down until the device is brought up.
            int result = device.bringUp();
            libc.check(result == -EPERM ? 0 : result, "cannot bring " + name + " up");
        }
    }

    private void require(int result, String setting) throws IOException {
        String action = "give " + name + " " + setting;
        if (result == -EPERM) {
            throw failure(
                    action, result, "give the daemon CAP_NET_ADMIN, or have root set it with 'ip'");
        }
        if (result == -EACCES) {
            throw failure(action, result, "see whether IPv6 is disabled on this host");
        }
        libc.check(result, "cannot " + action);
    }

    private IOException failure(String action, int result, String remedy) {
        return new IOException(
                "cannot %s: %s; %s".formatted(action, libc.describe(-result), remedy));
    }
}
