package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.PortType;
import io.ubswitch.config.QueueConfig;
import io.ubswitch.daemon.PortStatus;
import io.ubswitch.forwarding.DropReason;
import io.ubswitch.forwarding.NpiFilter;
import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.PortSettings;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.link.Counters;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.ports.StrangerTrap;
import io.ubswitch.ports.UdpSocket;
import java.io.IOException;
import java.lang.foreign.SegmentAllocator;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** A configured port and its sockets. */
record OpenPort(PortConfig config, UdpSocket socket, StrangerTrap trap) {

    static OpenPort open(PortConfig config) throws IOException {
        try {
            UdpSocket socket = openSocket(config);
            try {
                return new OpenPort(config, socket, new StrangerTrap(socket));
            } catch (IOException failure) {
                socket.close();
                throw failure;
            }
        } catch (IOException failure) {
            throw new IOException("port " + config.name() + ": " + failure.getMessage(), failure);
        }
    }

    PortSettings settings(SegmentAllocator memory) {
        NpiFilter npi = config.npi().map(NpiFilter::allowing).orElse(NpiFilter.OPEN);
        if (config.type() == PortType.RAW) {
            return new PortSettings(
                    config.name(),
                    listener -> new RawLink(socket, listener, memory),
                    0,
                    npi,
                    queueSettings());
        }
        var defaults =
                LinkSettings.defaults(socket.maxDatagramBytes(), socket.receiveBufferBytes());
        LinkSettings link =
                defaults.withLanes(config.lanes(), defaults.laneBytes())
                        .withTimeoutNs(config.linkTimeout().toNanos());
        return new PortSettings(
                config.name(),
                listener -> new ReliableLink(link, socket, listener, memory, sessionIds()),
                (long) link.laneCount() * link.laneBytes(),
                npi,
                queueSettings());
    }

    PortStatus status(SwitchPort port) {
        Map<String, Long> drops = new LinkedHashMap<>();
        for (DropReason reason : DropReason.values()) {
            drops.put(reason.label(), port.drops().get(reason));
        }
        Counters<LinkCounter> link = port.link().counters();
        Map<String, Long> refused = new LinkedHashMap<>();
        refused.put("stranger", trap.count());
        refused.put("wrong_version", link.get(LinkCounter.WRONG_VERSION));
        refused.put("wrong_session", link.get(LinkCounter.WRONG_SESSION));
        refused.put("unusable_offer", link.get(LinkCounter.UNUSABLE_OFFER));
        Counters<PortCounter> counters = port.counters();
        return new PortStatus(
                config.name(),
                config.type(),
                port.isUp(),
                counters.get(PortCounter.RX_FRAMES),
                counters.get(PortCounter.RX_BYTES),
                counters.get(PortCounter.TX_FRAMES),
                counters.get(PortCounter.TX_BYTES),
                counters.get(PortCounter.LOCAL_FRAMES),
                drops,
                socket.kernelDrops(),
                refused,
                link.get(LinkCounter.RETRANSMITS),
                link.get(LinkCounter.SESSIONS),
                counters.get(PortCounter.MARKED_FRAMES),
                counters.get(PortCounter.QUEUED_BYTES));
    }

    void close() {
        trap.close();
        socket.close();
    }

    /** Ids must differ from one start to the next, even between processes started together. */
    private static SplittableRandom sessionIds() {
        return new SplittableRandom(
                new SplittableRandom().nextLong() ^ ProcessHandle.current().pid());
    }

    private QueueSettings queueSettings() {
        QueueConfig queues = config.queues();
        return new QueueSettings(
                queues.limitBytes(),
                queues.priority(),
                queues.weights(),
                queues.markFromBytes(),
                queues.markAllBytes(),
                config.rateBitsPerSecond().orElse(QueueSettings.UNPACED));
    }

    /** A name may have addresses of both families; the two ends need one in common. */
    private static UdpSocket openSocket(PortConfig config) throws IOException {
        InetAddress[] peers = resolve(config.peer());
        for (InetAddress listen : resolve(config.listen())) {
            for (InetAddress peer : peers) {
                if (listen.getClass() == peer.getClass()) {
                    return UdpSocket.open(
                            new InetSocketAddress(listen, config.listen().port()),
                            new InetSocketAddress(peer, config.peer().port()),
                            config.mtuBytes().orElse(Integer.MAX_VALUE));
                }
            }
        }
        throw new IOException(
                "listen %s and peer %s must both be IPv4 or both IPv6"
                        .formatted(config.listen(), config.peer()));
    }

    private static InetAddress[] resolve(HostPort address) throws IOException {
        try {
            return InetAddress.getAllByName(address.host());
        } catch (UnknownHostException failure) {
            throw new IOException("cannot find the address of " + address.host(), failure);
        }
    }
}
