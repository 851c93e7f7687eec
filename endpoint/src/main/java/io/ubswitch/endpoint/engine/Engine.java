package io.ubswitch.endpoint.engine;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.endpoint.transaction.Entity;
import io.ubswitch.endpoint.transaction.Peer;
import io.ubswitch.endpoint.transport.Connection;
import io.ubswitch.endpoint.transport.Transport;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.management.EndpointAgent;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * An endpoint on one link. One thread at a time uses it: in each duty cycle it hands the link the
 * datagrams that arrived, then calls {@link #poll}.
 */
public final class Engine {
    private final Tally tally = new Tally();
    private final Link link;
    private final Entity entity;
    private final Transport<Peer> transport;
    private final Directory directory;
    private final EndpointAgent agent;
    private long deadlineNs;

    /**
     * Makes an endpoint with nothing registered.
     *
     * @param receiverTimeoutNs how long a Send waits for a peer that takes no message
     * @param random must differ from one start to the next
     */
    public Engine(
            int cna,
            TransportSettings settings,
            long receiverTimeoutNs,
            Function<LinkListener, Link> newLink,
            RandomGenerator random) {
        link = newLink.apply(new Listener());
        var shared = new Entity(tally, receiverTimeoutNs);
        entity = shared;
        transport =
                new Transport<>(cna, settings, link, random, tally, peer -> new Peer(shared, peer));
        directory = new Directory(transport, random);
        agent = new EndpointAgent(cna, link);
    }

    public Link link() {
        return link;
    }

    public Entity entity() {
        return entity;
    }

    public Directory directory() {
        return directory;
    }

    public Tally tally() {
        return tally;
    }

    public WorkQueues createJetty(WorkQueues.Settings settings) {
        return entity.jetties().add(id -> new WorkQueues(id, settings));
    }

    /** Flushes the Jetty's work. Its memory is not touched again. */
    public void closeJetty(WorkQueues jetty) {
        entity.jetties().remove(jetty.id());
        transport.connections().forEach(connection -> connection.user().onJettyClosed(jetty.id()));
        jetty.flushReceives();
    }

    public void closeJetties() {
        entity.jetties().values().forEach(this::closeJetty);
    }

    /** Queues a request, which leaves in a later {@link #poll}. */
    public void post(Work work) {
        Connection<Peer> connection = transport.connectionTo(work.peerCna);
        if (connection == null) {
            work.recycle();
            throw new IllegalStateException(
                    "a context has at most " + Transport.MAX_PEERS + " peers at a time");
        }
        connection.user().post(work);
    }

    /** Runs the timers, sends what can go, and flushes the link. Returns the frames sent. */
    public int poll(long nowNs) {
        long sentBefore = tally.framesSent;
        tally.framesSent += agent.poll(nowNs);
        long lookupDeadlineNs = directory.poll(nowNs);
        transport.poll(nowNs);
        link.flush(nowNs);
        deadlineNs =
                Math.min(lookupDeadlineNs, Math.min(transport.deadlineNs(), link.nextDeadlineNs()));
        return (int) (tally.framesSent - sentBefore);
    }

    /** When {@link #poll} is needed next if nothing arrives and nothing is posted. */
    public long nextDeadlineNs() {
        return deadlineNs;
    }

    /** Whether nothing waits to be sent or acknowledged. Valid after a poll. */
    public boolean isIdle() {
        return transport.isIdle();
    }

    /** Flushes all work, tells the peers, and ends the link. */
    public void close() {
        closeJetties();
        transport.close();
        link.close();
    }

    private final class Listener implements LinkListener {
        @Override
        public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
            if (agent.onFrame(buffer, offset, length)) {
                tally.framesReceived++;
            } else {
                transport.onFrame(buffer, offset, length);
            }
            link.release(Lph.vl(buffer, offset), credit);
        }

        @Override
        public void onMalformedDatagram(int length) {
            tally.count(Syndrome.FRAME_MALFORMED);
        }

        @Override
        public void onUp() {
            transport.onLinkUp();
            directory.onLinkUp();
        }
    }
}
