package io.ubswitch.perf.soak;

import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.perf.soak.load.Check;
import io.ubswitch.perf.soak.load.Violation;
import io.ubswitch.wire.network.Udp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * UDP between plain sockets behind the tun port and the uboe port, both ways and in both versions
 * of IP. A flow waits for each datagram before its next, so that no queue of the kernel overflows.
 * Until it is started it has no flows, and finds nothing.
 */
final class IpLoad implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(20);
    private static final int TICKS_TO_GIVE_UP = 50;

    private record End(InetSocketAddress address, DatagramChannel socket) {}

    private record Way(IpFlow flow, End from, End to) {}

    private final Tally tally;
    private final List<DatagramChannel> sockets = new ArrayList<>();
    private final List<Way> ways = new ArrayList<>();
    private final ByteBuffer arrived = ByteBuffer.allocate(Enclosure.MTU_BYTES);
    private final Thread thread = Thread.ofPlatform().name("soak-ip").daemon().unstarted(this::run);
    private boolean isLoading;
    private long earlierDrops;

    IpLoad(Tally tally) {
        this.tally = tally;
    }

    synchronized void start(Enclosure enclosure, long seed) throws IOException {
        var seeds = new SplittableRandom(seed);
        for (int version = 0; version < Enclosure.TUN.addresses().size(); version++) {
            End tun = end(enclosure, Enclosure.TUN.addresses().get(version));
            End uboe = end(enclosure, Enclosure.UBOE.addresses().get(version));
            String family = version == 0 ? "over IPv4" : "over IPv6";
            ways.add(
                    new Way(new IpFlow(family + " from tun to uboe", seeds.nextLong()), tun, uboe));
            ways.add(
                    new Way(new IpFlow(family + " from uboe to tun", seeds.nextLong()), uboe, tun));
        }
        thread.start();
    }

    void load(List<Switch> switches, boolean isMangled) throws IOException {
        long drops = congestionDrops(switches);
        synchronized (this) {
            earlierDrops = drops;
            ways.forEach(way -> way.flow.beginRound(isMangled));
            isLoading = true;
        }
    }

    synchronized void halt() {
        isLoading = false;
    }

    synchronized List<Violation> untried() {
        return ways.stream()
                .filter(way -> !way.flow.hasSucceeded())
                .map(way -> Check.PROGRESS.violated("no datagram has arrived %s", way.flow))
                .toList();
    }

    /** IP has no credits, so even without a fault a queue may drop it, but never uncounted. */
    List<Violation> losses(List<Switch> switches) throws IOException {
        long drops = congestionDrops(switches);
        synchronized (this) {
            int missing = ways.stream().mapToInt(way -> way.flow.missingCount()).sum();
            return missing <= drops - earlierDrops
                    ? List.of()
                    : List.of(
                            Check.MESSAGES.violated(
                                    "%d datagrams between tun and uboe are missing, but the queues"
                                            + " on their way dropped %d",
                                    missing, drops - earlierDrops));
        }
    }

    @Override
    public synchronized void close() throws IOException {
        ways.clear();
        thread.interrupt();
        for (DatagramChannel socket : sockets) {
            socket.close();
        }
    }

    private End end(Enclosure enclosure, String ip) throws IOException {
        var address = new InetSocketAddress(InetAddress.ofLiteral(ip), Udp.UB_PORT);
        sockets.add(enclosure.bind(address));
        return new End(address, sockets.getLast());
    }

    private void run() {
        try {
            for (long tick = 0; ; tick++) {
                Thread.sleep(TICK);
                exchange(tick % TICKS_TO_GIVE_UP == 0);
            }
        } catch (IOException failure) {
            tally.add(Check.PROGRESS.violated("a socket behind tun or uboe failed: %s", failure));
        } catch (InterruptedException _) {
            // The soak has ended.
        }
    }

    private synchronized void exchange(boolean givesUp) throws IOException {
        for (Way way : ways) {
            while (way.to.socket.receive(arrived.clear()) != null) {
                way.flow
                        .receive(arrived.flip())
                        .ifPresentOrElse(tally::add, () -> tally.addDatagram(arrived.limit()));
            }
            if (isLoading && (givesUp || !way.flow.awaitsLast())) {
                way.from.socket.send(way.flow.next(), way.to.address);
            }
        }
    }

    private static long congestionDrops(List<Switch> switches) throws IOException {
        long drops = 0;
        for (Switch each : switches) {
            for (Enclosure.Edge edge : each.edge().stream().toList()) {
                for (PortStatus port : each.ports()) {
                    if (List.of(edge.type(), edge.opposite().at()).contains(port.name())) {
                        drops += port.lost(DropReason.QUEUE_FULL.label());
                        drops += port.lost(DropReason.QUEUE_TIMEOUT.label());
                    }
                }
            }
        }
        return drops;
    }
}
