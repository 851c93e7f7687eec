package io.ubswitch.deploy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** One socket that is the peer of both a host and a switch's port, and relays between them. */
final class UdpProxy {
    static final int MAX_DATAGRAM_BYTES = 65_507;

    enum Fault {
        LOSE,
        DUPLICATE,
        REORDER
    }

    private final DatagramChannel channel;
    private final InetSocketAddress host;
    private final InetSocketAddress port;
    private final double faultRate;
    private final SplittableRandom random;
    private final Map<SocketAddress, byte[]> heldBack = new HashMap<>();
    private final AtomicIntegerArray faults = new AtomicIntegerArray(Fault.values().length);
    private volatile byte[] lastFromHost = {};

    /** Relays until the channel closes. Each fault befalls {@code faultRate} of the datagrams. */
    UdpProxy(
            DatagramChannel channel,
            InetSocketAddress host,
            InetSocketAddress port,
            double faultRate,
            long seed)
            throws IOException {
        this.channel = channel.setOption(StandardSocketOptions.SO_RCVBUF, 4 << 20);
        this.host = host;
        this.port = port;
        this.faultRate = faultRate;
        random = new SplittableRandom(seed);
        Thread.ofPlatform().daemon().name("proxy").start(this::run);
    }

    int count(Fault fault) {
        return faults.get(fault.ordinal());
    }

    byte[] lastFromHost() {
        return lastFromHost;
    }

    /** Sends the port a datagram that seems to be its host's. */
    void inject(byte[] datagram) throws IOException {
        send(datagram, port);
    }

    private void run() {
        var buffer = ByteBuffer.allocate(MAX_DATAGRAM_BYTES);
        try {
            while (true) {
                SocketAddress sender = channel.receive(buffer.clear());
                byte[] datagram = Arrays.copyOf(buffer.array(), buffer.position());
                if (sender.equals(host)) {
                    lastFromHost = datagram;
                    relay(datagram, port);
                } else if (sender.equals(port)) {
                    relay(datagram, host);
                }
            }
        } catch (ClosedChannelException _) {
            // The test is over.
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void relay(byte[] datagram, SocketAddress to) throws IOException {
        if (befalls(Fault.LOSE)) {
            return;
        }
        if (!heldBack.containsKey(to) && befalls(Fault.REORDER)) {
            heldBack.put(to, datagram);
            return;
        }
        send(datagram, to);
        byte[] overtaken = heldBack.remove(to);
        if (overtaken != null) {
            send(overtaken, to);
        }
        if (befalls(Fault.DUPLICATE)) {
            send(datagram, to);
        }
    }

    private boolean befalls(Fault fault) {
        boolean befalls = random.nextDouble() < faultRate;
        if (befalls) {
            faults.incrementAndGet(fault.ordinal());
        }
        return befalls;
    }

    private void send(byte[] datagram, SocketAddress to) throws IOException {
        channel.send(ByteBuffer.wrap(datagram), to);
    }
}
