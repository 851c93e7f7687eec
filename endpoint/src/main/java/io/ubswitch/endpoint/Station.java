package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkKey;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.Neighbour;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import io.ubswitch.ports.UdpSocket;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An engine on a real socket and the real clock. One thread at a time uses it. */
final class Station {
    /** How long closing waits for peers to acknowledge the last responses. */
    private static final long LINGER_NS = 250_000_000;

    private final Carrier socket;
    private final Poller poller;
    private final Engine engine;
    private final ReceiveBatch batch = new ReceiveBatch();
    private final long originNs = System.nanoTime();
    private volatile long lastCycleNs;

    private Station(Carrier socket, Poller poller, Engine engine) {
        this.socket = socket;
        this.poller = poller;
        this.engine = engine;
    }

    /** The station owns the carrier, and closes it if it cannot open. */
    static Station open(
            int cna,
            Carrier socket,
            @Nullable LinkKey key,
            TransportSettings settings,
            long receiverTimeoutNs)
            throws IOException {
        Poller poller = null;
        try {
            poller = new Poller();
            if (socket instanceof UdpSocket udp) {
                udp.forbidFragments();
            }
            socket.watchWith(poller, 0);
            var random = new SecureRandom();
            var linkSettings =
                    LinkSettings.defaults(socket.maxDatagramBytes(), socket.receiveBufferBytes())
                            .withOptions(
                                    new LinkOptions(
                                            Neighbour.ofEndpoint(cna),
                                            false,
                                            LinkOptions.NEVER_QUIET,
                                            key));
            Function<LinkListener, Link> newLink =
                    listener ->
                            new ReliableLink(
                                    linkSettings, socket, listener, new LazyMemory(), random);
            return new Station(
                    socket, poller, new Engine(cna, settings, receiverTimeoutNs, newLink, random));
        } catch (IOException | RuntimeException failure) {
            socket.close();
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
        return socket.kernelDrops();
    }

    /** Any thread may ask. */
    long nowNs() {
        return System.nanoTime() - originNs;
    }

    /** Any thread may ask. */
    long lastCycleNs() {
        return lastCycleNs;
    }

    /** Runs one duty cycle, and returns how much it did. */
    int cycle(boolean receives) {
        int work = receives ? socket.receive(batch, engine.link()) : 0;
        long nowNs = nowNs();
        lastCycleNs = nowNs;
        return work + engine.poll(nowNs);
    }

    /** Lets the last responses reach the peers, and then tells them that this is the end. */
    void sayGoodbye() {
        long endNs = nowNs() + LINGER_NS;
        cycle(true);
        while (!engine.isIdle() && engine.link().isUp() && lastCycleNs < endNs) {
            poller.poll(Math.min(endNs, engine.nextDeadlineNs()) - lastCycleNs);
            cycle(true);
        }
        engine.close();
    }

    void close() {
        socket.close();
        poller.close();
    }
}
