package io.ubswitch.ports;

import static io.ubswitch.ports.MessageVector.SOL_UDP;
import static io.ubswitch.ports.SocketAddresses.toText;

import io.ubswitch.link.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.net.InetSocketAddress;

/**
 * A UDP socket connected to one peer, which sends and receives in batches, with GSO and GRO where
 * the kernel has them. It never blocks. One thread uses it, except where a method says otherwise.
 */
public final class UdpSocket implements Carrier {
    /** The size asked of the kernel for each direction. */
    public static final int WANTED_BUFFER_BYTES = 4 << 20;

    static final int SOL_SOCKET = 1;

    private static final int SOCK_DGRAM = 2;
    static final int SO_SNDBUF = 7;
    static final int SO_RCVBUF = 8;
    private static final int SO_MEMINFO = 55;
    private static final int SK_MEMINFO_DROPS = 8;
    private static final int IPPROTO_IP = 0;
    private static final int IP_MTU_DISCOVER = 10;
    private static final int IP_MTU = 14;
    private static final int IPPROTO_IPV6 = 41;
    private static final int IPV6_MTU_DISCOVER = 23;
    private static final int IPV6_MTU = 24;
    private static final int PMTUDISC_PROBE = 3;

    /** One receive aims at this much, so that its datagrams are still in the cache when handled. */
    private static final int RECEIVE_BYTES = 256 * 1024;

    private final Libc libc;
    private final int fd;
    private final InetSocketAddress listen;
    private final int maxDatagramBytes;
    private final int receiveBufferBytes;
    private volatile boolean usesGro;
    private final SendBatch sendBatch;
    private int messagesPerReceive = ReceiveBatch.MAX_MESSAGES;
    private int receiveLimit = ReceiveBatch.MAX_MESSAGES;
    private boolean isClosed;

    private UdpSocket(Libc libc, int fd, InetSocketAddress listen, int mtuLimit)
            throws IOException {
        this.libc = libc;
        this.fd = fd;
        this.listen = listen;
        libc.check(
                libc.setOption(fd, SOL_SOCKET, SO_RCVBUF, WANTED_BUFFER_BYTES),
                "cannot size the receive buffer");
        libc.check(
                libc.setOption(fd, SOL_SOCKET, SO_SNDBUF, WANTED_BUFFER_BYTES),
                "cannot size the send buffer");
        receiveBufferBytes = libc.getOption(fd, SOL_SOCKET, SO_RCVBUF, 1)[0];

        boolean isIpv6 = SocketAddresses.family(listen) == SocketAddresses.AF_INET6;
        int routeMtu =
                libc.getOption(
                                fd,
                                isIpv6 ? IPPROTO_IPV6 : IPPROTO_IP,
                                isIpv6 ? IPV6_MTU : IP_MTU,
                                1)[0];
        int ipAndUdpHeaderBytes = isIpv6 ? 48 : 28;
        maxDatagramBytes =
                Math.min(
                        Math.min(routeMtu, mtuLimit) - ipAndUdpHeaderBytes,
                        SendBatch.MAX_MESSAGE_BYTES);

        usesGro = libc.setOption(fd, SOL_UDP, MessageVector.UDP_GRO, 1) == 0;
        boolean hasGso = libc.setOption(fd, SOL_UDP, MessageVector.UDP_SEGMENT, 0) == 0;
        sendBatch = new SendBatch(fd, maxDatagramBytes, hasGso);
    }

    /** Opens a socket whose datagrams may be as large as the route to the peer allows. */
    public static UdpSocket open(InetSocketAddress listen, InetSocketAddress peer)
            throws IOException {
        return open(listen, peer, Integer.MAX_VALUE);
    }

    /**
     * Opens a socket for a path whose IP packets may be no larger than {@code mtuLimit}.
     *
     * @throws IOException with a message that names the address and the cause
     */
    public static UdpSocket open(InetSocketAddress listen, InetSocketAddress peer, int mtuLimit)
            throws IOException {
        if (listen.isUnresolved() || peer.isUnresolved()) {
            throw new IOException(
                    "unknown host in " + toText(listen.isUnresolved() ? listen : peer));
        }
        if (SocketAddresses.family(listen) != SocketAddresses.family(peer)) {
            throw new IOException(
                    "%s and %s must both be IPv4 or both IPv6"
                            .formatted(toText(listen), toText(peer)));
        }
        var libc = new Libc();
        int fd = create(libc, listen);
        try (var arena = Arena.ofConfined()) {
            libc.check(
                    libc.bind(fd, SocketAddresses.toNative(listen, arena)),
                    "cannot listen on " + toText(listen));
            libc.check(
                    libc.connect(fd, SocketAddresses.toNative(peer, arena)),
                    "cannot reach " + toText(peer) + " from " + toText(listen));
            discardEarlyArrivals(libc, fd);
            return new UdpSocket(libc, fd, listen, mtuLimit);
        } catch (IOException failure) {
            libc.close(fd);
            throw failure;
        }
    }

    /** Between bind and connect anyone could send; the default buffer holds fewer than this. */
    private static void discardEarlyArrivals(Libc libc, int fd) {
        int most = 1024;
        var noRoom = new MessageVector(most, 0);
        try {
            libc.receiveMessages(fd, noRoom.address(0), most);
        } finally {
            Reference.reachabilityFence(noRoom);
        }
    }

    static int create(Libc libc, InetSocketAddress address) throws IOException {
        return libc.check(
                libc.socket(
                        SocketAddresses.family(address), SOCK_DGRAM | Libc.NONBLOCK | Libc.CLOEXEC),
                "cannot open a socket for " + toText(address));
    }

    /**
     * Sends every datagram whole or not at all, whatever ICMP has said of the path. This is for a
     * link that probes its path.
     */
    public void forbidFragments() throws IOException {
        boolean isIpv6 = SocketAddresses.family(listen) == SocketAddresses.AF_INET6;
        int result =
                isIpv6
                        ? libc.setOption(fd, IPPROTO_IPV6, IPV6_MTU_DISCOVER, PMTUDISC_PROBE)
                        : libc.setOption(fd, IPPROTO_IP, IP_MTU_DISCOVER, PMTUDISC_PROBE);
        libc.check(result, "cannot forbid IP fragments");
    }

    /** Takes datagrams from any address from now on, and can no longer send. */
    public void acceptAnyPeer() throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment unspecifiedFamily = arena.allocate(Short.BYTES);
            libc.check(libc.connect(fd, unspecifiedFamily), "cannot disconnect " + toText(listen));
        }
    }

    /** Has the kernel handle each datagram by itself, with neither GSO nor GRO. */
    public void forgoOffloads() {
        usesGro = usesGro && libc.setOption(fd, SOL_UDP, MessageVector.UDP_GRO, 0) != 0;
        sendBatch.forgoGso();
    }

    /** Makes each receive take one message, not a batch. */
    public void receiveSingly() {
        receiveLimit = 1;
        messagesPerReceive = 1;
    }

    @Override
    public void watchWith(Poller poller, int token) throws IOException {
        poller.add(fd, token);
    }

    /** The largest datagram that the route to the peer allows without IP fragments. */
    @Override
    public int maxDatagramBytes() {
        return maxDatagramBytes;
    }

    /** The receive buffer as the kernel counts it, which is twice what it granted. */
    @Override
    public int receiveBufferBytes() {
        return receiveBufferBytes;
    }

    /** Whether this socket keeps another from listening there. Any thread may ask. */
    public boolean occupies(InetSocketAddress other) {
        return listen.getPort() == other.getPort()
                && (listen.getAddress().equals(other.getAddress())
                        || listen.getAddress().isAnyLocalAddress()
                        || other.getAddress().isAnyLocalAddress());
    }

    /** Whether both GSO and GRO are in use. Any thread may ask. */
    public boolean usesOffloads() {
        return usesGro && sendBatch.usesGso();
    }

    /** It is 0 once the socket is closed. */
    @Override
    public synchronized long kernelDrops() {
        if (isClosed) {
            return 0;
        }
        try {
            int[] info = new Libc().getOption(fd, SOL_SOCKET, SO_MEMINFO, SK_MEMINFO_DROPS + 1);
            return Integer.toUnsignedLong(info[SK_MEMINFO_DROPS]);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public int receive(ReceiveBatch batch, Link link) {
        int count = batch.receive(libc, fd, messagesPerReceive);
        if (count == -Libc.ECONNREFUSED) {
            // The report overtakes the peer's last datagrams. The next send brings another.
            count = batch.receive(libc, fd, messagesPerReceive);
            if (count <= 0) {
                link.onPeerUnreachable();
                return 1;
            }
        }
        if (count <= 0) {
            // What comes to an idle socket comes alone, and a look for more would delay it.
            messagesPerReceive = 1;
            // Other errors are ICMP reports too, of trouble that may pass; the link's timers judge.
            return count == -Libc.EAGAIN ? 0 : 1;
        }
        int bytes = 0;
        for (int message = 0; message < count; message++) {
            bytes += batch.bytesIn(message);
            batch.deliver(message, link);
        }
        messagesPerReceive =
                Math.min(Math.max(RECEIVE_BYTES / (bytes / count + 1), 4), receiveLimit);
        return count;
    }

    /** The buffer must be native memory, and the datagram at least one byte long. */
    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        sendBatch.add(buffer.address() + offset, length);
    }

    @Override
    public void flush() {
        sendBatch.flush();
    }

    @Override
    public long failedDatagrams() {
        return sendBatch.failedDatagrams();
    }

    @Override
    public long failedBytes() {
        return sendBatch.failedBytes();
    }

    @Override
    public synchronized void close() {
        if (!isClosed) {
            isClosed = true;
            libc.close(fd);
        }
    }

    int fd() {
        return fd;
    }

    InetSocketAddress listenAddress() {
        return listen;
    }
}
