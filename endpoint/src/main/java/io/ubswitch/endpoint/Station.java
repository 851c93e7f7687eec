package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.engine.Nameplate;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkKey;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import io.ubswitch.ports.UdpSocket;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An engine on real sockets and the real clock. One thread at a time uses it. */
final class Station {
    /** How long closing waits for peers to acknowledge the last responses. */
    private static final long LINGER_NS = 250_000_000;

    /** With several ports, a busy link that goes unanswered this long is avoided. */
    private static final long FAILOVER_NS = 60_000_000;

    private final List<Carrier> carriers;
    private final Poller poller;
    private final Engine engine;
    private final ReceiveBatch batch = new ReceiveBatch();
    private final long originNs = System.nanoTime();
    private final AtomicLong lastCycleNs = new AtomicLong();
    private long lastReceiveNs;
    private boolean hasOutput;

    private Station(List<Carrier> carriers, Poller poller, Engine engine) {
        this.carriers = carriers;
        this.poller = poller;
        this.engine = engine;
    }

    /** The station owns the carriers, one for each port, and closes them if it cannot open. */
    static Station open(
            EngineSettings settings,
            Nameplate nameplate,
            List<Carrier> carriers,
            @Nullable LinkKey key)
            throws IOException {
        Poller poller = null;
        try {
            poller = new Poller();
            var random = new SecureRandom();
            List<Function<LinkListener, Link>> ports = new ArrayList<>();
            for (Carrier carrier : carriers) {
                if (carrier instanceof UdpSocket udp) {
                    udp.forbidFragments();
                }
                carrier.watchWith(poller, ports.size());
                var options =
                        new LinkOptions(
                                nameplate.guid().onPort(ports.size()),
                                false,
                                carriers.size() > 1 ? FAILOVER_NS : LinkOptions.NEVER_QUIET,
                                key);
                var link =
                        LinkSettings.defaults(
                                        carrier.maxDatagramBytes(), carrier.receiveBufferBytes())
                                .withOptions(options);
                ports.add(
                        listener ->
                                new ReliableLink(
                                        link, carrier, listener, new LazyMemory(), random));
            }
            return new Station(carriers, poller, new Engine(settings, nameplate, ports, random));
        } catch (IOException | RuntimeException failure) {
            carriers.forEach(Carrier::close);
            if (poller != null) {
                poller.close();
            }
            throw failure;
        }
    }

    Engine engine() {
        return engine;
    }

    /** Sleeping and waking need no lock. */
    Poller poller() {
        return poller;
    }

    long socketDrops() {
        return carriers.stream().mapToLong(Carrier::kernelDrops).sum();
    }

    /** Any thread may ask. */
    long nowNs() {
        return System.nanoTime() - originNs;
    }

    /** Any thread may ask. */
    long lastCycleNs() {
        return lastCycleNs.getAcquire();
    }

    /** When a cycle last looked for input. */
    long lastReceiveNs() {
        return lastReceiveNs;
    }

    /** Says that the engine has something new to send. */
    void noteOutput() {
        hasOutput = true;
    }

    /** Runs one duty cycle, and returns how much it did. */
    int cycle(boolean receives) {
        long nowNs = beginCycle();
        return (receives ? receive(nowNs) : 0) + send(nowNs);
    }

    /**
     * A cycle that sends first. If what then arrives completes work, its answers are left for the
     * next cycle, where they share a datagram with the caller's reply.
     */
    int sendThenReceive(Completions entries) {
        long nowNs = beginCycle();
        int sent = hasOutput || nowNs >= engine.nextDeadlineNs() ? send(nowNs) : 0;
        int received = receive(nowNs);
        hasOutput = received > 0;
        return sent + received + (hasOutput && !entries.hasEntry() ? send(nowNs) : 0);
    }

    /** Lets the last responses reach the peers, and then tells them that this is the end. */
    void sayGoodbye() {
        long endNs = nowNs() + LINGER_NS;
        cycle(true);
        while (!engine.isIdle() && engine.isUp() && lastCycleNs() < endNs) {
            poller.poll(Math.min(endNs, engine.nextDeadlineNs()) - lastCycleNs());
            cycle(true);
        }
        engine.close();
    }

    void close() {
        carriers.forEach(Carrier::close);
        poller.close();
    }

    private long beginCycle() {
        long nowNs = nowNs();
        lastCycleNs.setRelease(nowNs);
        engine.advanceTo(nowNs);
        return nowNs;
    }

    private int receive(long nowNs) {
        lastReceiveNs = nowNs;
        int work = 0;
        for (int port = 0; port < carriers.size(); port++) {
            work += carriers.get(port).receive(batch, engine.link(port));
        }
        return work;
    }

    private int send(long nowNs) {
        hasOutput = false;
        return engine.poll(nowNs);
    }
}
