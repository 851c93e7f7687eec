package io.ubswitch.ports;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.ubswitch.link.DownCause;
import io.ubswitch.link.IpLink;
import io.ubswitch.link.Link;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A TUN device, whose datagrams are the host's IP packets. It is held by its descriptor, so it may
 * be renamed or moved to another network namespace. It never blocks. One thread uses it, except
 * where a method says otherwise.
 */
public final class TunDevice implements Carrier, IpLink.Device {
    /** An address for the device, and the length of the prefix that is reached through it. */
    public record Address(InetAddress host, int prefixLength) {}

    /** These are the same for poll and for epoll. */
    private static final int READABLE = 0x1;

    private static final int WRITABLE = 0x4;
    private static final int FAILED = 0x8;
    private static final int ONE_SHOT = 1 << 30;

    private static final long POLL_EVENTS = 4;
    private static final long POLL_RESULT = 6;

    /** No device has a larger MTU, so no read is cut short. */
    private static final int READ_BYTES = 64 * 1024;

    /** One receive aims at this much, so that its packets are still in the cache when handled. */
    private static final int RECEIVE_BYTES = 256 * 1024;

    private static final int CACHE_LINE_BYTES = 64;

    private final Libc libc;
    private final int fd;
    private final DeviceDrops drops;
    private final Arena arena = Arena.ofAuto();
    private final MemorySegment pollFd = arena.allocate(JAVA_LONG);
    private final MemorySegment noWait = arena.allocate(JAVA_LONG, 2);
    private @Nullable Poller poller;
    private int token;
    private int watchedEvents = READABLE;
    private long failedDatagrams;
    private long failedBytes;
    private boolean isClosed;

    private TunDevice(Libc libc, int fd, String name) {
        this.libc = libc;
        this.fd = fd;
        drops = new DeviceDrops(name);
        pollFd.set(JAVA_INT, 0, fd);
        pollFd.set(JAVA_SHORT, POLL_EVENTS, (short) WRITABLE);
    }

    /**
     * Attaches to the persistent device of this name, or makes one that lasts until it is closed.
     *
     * @param mtuBytes if absent, a persistent device keeps its own and a new one gets the largest
     * @throws IOException with a message that names the cause and the remedy
     */
    public static TunDevice open(String name, List<Address> addresses, OptionalInt mtuBytes)
            throws IOException {
        var libc = new Libc();
        return new TunDevice(libc, TunSetup.open(libc, name, addresses, mtuBytes), name);
    }

    /**
     * Changes nothing, but fails if this process may not give an existing device these settings.
     */
    public static void requireMayConfigure(
            String name, List<Address> addresses, OptionalInt mtuBytes) throws IOException {
        TunSetup.requireMayConfigure(new Libc(), name, addresses, mtuBytes);
    }

    @Override
    public void watchWith(Poller poller, int token) throws IOException {
        poller.add(fd, token);
        this.poller = poller;
        this.token = token;
    }

    /** The kernel calls the descriptor writable while the device is up, wherever that is. */
    @Override
    public @Nullable DownCause outage() {
        int events = libc.pollOne(pollFd, noWait) > 0 ? pollFd.get(JAVA_SHORT, POLL_RESULT) : 0;
        if ((events & FAILED) != 0) {
            watchFor(ONE_SHOT); // It would be reported for ever.
            return DownCause.DEVICE_DELETED;
        }
        if ((events & WRITABLE) == 0) {
            watchFor(READABLE | WRITABLE); // So the first packet after it comes up is not lost.
            return DownCause.DEVICE_DOWN;
        }
        watchFor(READABLE);
        return null;
    }

    /** Each packet has {@link IpLink#HEADER_BYTES} of room before it. */
    @Override
    public int receive(ReceiveBatch batch, Link link) {
        MemorySegment memory = batch.memory();
        long start = 0;
        int count = 0;
        while (count < ReceiveBatch.MAX_MESSAGES && start < RECEIVE_BYTES) {
            long packet = start + IpLink.HEADER_BYTES;
            int length = Libc.tryRead(fd, memory.address() + packet, READ_BYTES);
            if (length < 0) {
                break;
            }
            link.onDatagram(memory, packet, length);
            start = (packet + length + CACHE_LINE_BYTES - 1) & -CACHE_LINE_BYTES;
            count++;
        }
        if (count == 0) {
            link.onPeerUnreachable(); // It was the device's state that woke the poller.
            return 1;
        }
        return count;
    }

    /** The device takes one packet to a call, so there is nothing to gather. */
    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        if (Libc.tryWrite(fd, buffer.address() + offset, length) < 0) {
            failedDatagrams++;
            failedBytes += length;
        }
    }

    @Override
    public void flush() {}

    @Override
    public long failedDatagrams() {
        return failedDatagrams;
    }

    @Override
    public long failedBytes() {
        return failedBytes;
    }

    @Override
    public int maxDatagramBytes() {
        return IpLink.MAX_PACKET_BYTES;
    }

    /** The device's queue is counted in packets, so no bytes can be promised. */
    @Override
    public int receiveBufferBytes() {
        return 0;
    }

    @Override
    public long kernelDrops() {
        return drops.count();
    }

    @Override
    public synchronized void close() {
        if (!isClosed) {
            isClosed = true;
            libc.close(fd);
        }
    }

    private void watchFor(int events) {
        if (poller != null && events != watchedEvents) {
            watchedEvents = events;
            poller.change(fd, token, events);
        }
    }
}
