package io.ubswitch.endpoint.engine;

import io.ubswitch.endpoint.jetty.Alarms;
import io.ubswitch.endpoint.jetty.JettyTable;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.network.Network;
import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.endpoint.support.Events;
import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.endpoint.transaction.Entity;
import io.ubswitch.endpoint.transaction.Meddler;
import io.ubswitch.endpoint.transaction.Peer;
import io.ubswitch.endpoint.transport.Conduit;
import io.ubswitch.endpoint.transport.Environment;
import io.ubswitch.endpoint.transport.Transport;
import io.ubswitch.link.DownCause;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * An endpoint on its links. One thread at a time uses it: in each duty cycle it calls {@link
 * #advanceTo}, hands the links the datagrams that arrived, and calls {@link #poll}.
 */
public final class Engine {
    private final EngineSettings settings;
    private final Tally tally = new Tally();
    private final List<Link> links = new ArrayList<>();
    private final ManagedEndpoint management;
    private final Environment environment;
    private final Entity entity;
    private final Transport<Peer> transport;
    private final Directory directory;
    private final Alarms alarms = new Alarms();
    private long deadlineNs;

    /**
     * Makes an endpoint with nothing registered.
     *
     * @param ports makes each port's link
     * @param random must differ from one start to the next
     */
    public Engine(
            EngineSettings settings,
            List<Function<LinkListener, Link>> ports,
            RandomGenerator random) {
        this(settings, Nameplate.of(settings.network().cna()), ports, random);
    }

    /**
     * The links must advertise the nameplate's GUID. With CNA 0 it waits for a fabric manager's.
     */
    public Engine(
            EngineSettings settings,
            Nameplate nameplate,
            List<Function<LinkListener, Link>> ports,
            RandomGenerator random) {
        this.settings = settings;
        for (Function<LinkListener, Link> port : ports) {
            links.add(port.apply(new Listener(links.size())));
        }
        long incarnation = random.nextLong();
        environment =
                new Environment(
                        settings.transport(), new Network(settings.network(), links, tally), tally);
        management = new ManagedEndpoint(nameplate, environment.network, links);
        var shared = new Entity(environment, incarnation, settings.receiverTimeoutNs());
        entity = shared;
        transport =
                new Transport<>(
                        environment, incarnation, random, conduit -> new Peer(shared, conduit));
        directory = new Directory(transport, settings.usualProfile(), random);
    }

    /** With the addresses that it has now. */
    public EngineSettings settings() {
        return settings.on(environment.network.settings());
    }

    public Link link(int port) {
        return links.get(port);
    }

    public int portCount() {
        return links.size();
    }

    /** Whether any port's link is up. */
    public boolean isUp() {
        return environment.network.isUp();
    }

    /** What tells this life of the endpoint from its others. */
    public long incarnation() {
        return transport.incarnation();
    }

    public Entity entity() {
        return entity;
    }

    public Directory directory() {
        return directory;
    }

    public List<Conduit<Peer>> conduits() {
        return transport.conduits();
    }

    public Tally tally() {
        return tally;
    }

    public Events events() {
        return environment.events;
    }

    public Alarms alarms() {
        return alarms;
    }

    public WorkQueues createJetty(WorkQueues.Settings jetty) {
        return createJetty(JettyTable.ANY_ID, jetty);
    }

    public WorkQueues createJetty(int wellKnownId, WorkQueues.Settings jetty) {
        int cna = environment.network.settings().cna();
        if (jetty.service().profile().format() == HeaderFormat.CNA16 && cna > 0xFFFF) {
            throw new IllegalArgumentException(
                    "this endpoint's CNA 0x%06X does not fit a 16-bit header".formatted(cna));
        }
        if (!environment.network.membership().holdsNpi(jetty.npiId())) {
            throw new IllegalArgumentException(
                    "this endpoint is not in the network partition " + jetty.npiId());
        }
        return entity.createJetty(wellKnownId, jetty);
    }

    /** Flushes the Jetty's work. Its memory is not touched again. */
    public void closeJetty(WorkQueues jetty) {
        flushStopped();
        entity.jetties().remove(jetty);
        jetty.lifecycle().stop();
        flush(jetty, Syndrome.JETTY_CLOSED);
    }

    /**
     * Changes a Jetty's state at its user's wish.
     *
     * @throws IllegalStateException if the state machine does not have that change
     */
    public void setState(WorkQueues jetty, JettyState next) {
        flushStopped();
        boolean isChange = jetty.lifecycle().state() != next;
        jetty.lifecycle().change(next);
        if (isChange && next != JettyState.READY) {
            flush(jetty, jetty.lifecycle().objection());
        }
    }

    public void closeJetties() {
        entity.jetties().values().forEach(this::closeJetty);
    }

    /**
     * Queues a request, which leaves in a later {@link #poll}. One that is refused is recycled.
     *
     * @throws IllegalArgumentException if the Jetty's service does not allow it
     */
    public void post(Work work) {
        post(work, admit(work));
    }

    /** Queues a request for the peer that {@link #admit} gave. It cannot be refused. */
    public void post(Work work, Peer peer) {
        work.owner.lifecycle().onPosted(work);
        Syndrome objection = work.owner.lifecycle().objection();
        if (objection == Syndrome.NONE) {
            peer.post(work);
        } else {
            work.fail(objection);
            work.complete();
        }
    }

    /** The checks of posting. The peer that it returns is good until the next poll. */
    public Peer admit(Work work) {
        String objection = work.owner.service().objectionTo(work, settings.transport().mtu());
        objection = objection == null ? work.owner.objectionOfBinding(work) : objection;
        if (objection != null) {
            work.recycle();
            throw new IllegalArgumentException(objection);
        }
        Conduit<Peer> conduit = transport.conduitTo(work.peerCna, work.owner.profileKey());
        if (conduit == null) {
            work.recycle();
            throw new IllegalStateException(
                    "a context has work for at most %d pairs of a peer and a kind of service at a time, %d for one peer, and %d channels in all"
                            .formatted(
                                    Transport.MAX_CONDUITS,
                                    Transport.MAX_CONDUITS_PER_PEER,
                                    Transport.MAX_CHANNELS));
        }
        conduit.activate();
        return conduit.user();
    }

    /** Gives the time at which the next datagrams arrive. */
    public void advanceTo(long nowNs) {
        environment.nowNs = nowNs;
        tally.advanceTo(nowNs);
    }

    /** Runs the timers, sends what can go, and flushes the links. Returns the frames sent. */
    public int poll(long nowNs) {
        advanceTo(nowNs);
        long sentBefore = tally.framesSent;
        tally.framesSent += management.poll(nowNs);
        deadlineNs = Math.min(management.nextDeadlineNs(), directory.poll(nowNs));
        transport.poll();
        flushStopped();
        Meddler meddler = entity.meddler();
        if (meddler != null) {
            deadlineNs = Math.min(deadlineNs, meddler.poll(nowNs));
        }
        deadlineNs = Math.min(deadlineNs, Math.min(transport.deadlineNs(), alarms.poll(nowNs)));
        for (int port = 0; port < links.size(); port++) {
            links.get(port).flush(nowNs);
            deadlineNs = Math.min(deadlineNs, links.get(port).nextDeadlineNs());
        }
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

    /** Flushes all work, tells the peers, and ends the links. */
    public void close() {
        closeJetties();
        transport.close();
        links.forEach(Link::close);
    }

    private void flushStopped() {
        JettyTable jetties = entity.jetties();
        for (WorkQueues jetty = jetties.pollStopped();
                jetty != null;
                jetty = jetties.pollStopped()) {
            flush(jetty, Syndrome.JETTY_IN_ERROR);
        }
    }

    private void flush(WorkQueues jetty, Syndrome cause) {
        transport.forEachActive(peer -> peer.onJettyFlushed(jetty.id(), cause));
        entity.flushOrderedFlows(jetty.id(), cause);
        jetty.flushReceives(cause);
    }

    private final class Listener implements LinkListener {
        private final int port;
        private boolean hasFailed;

        Listener(int port) {
            this.port = port;
        }

        @Override
        public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
            tally.framesReceived++;
            if (!management.onFrame(port, buffer, offset, length, environment.nowNs)) {
                transport.onFrame(port, buffer, offset, length);
            }
            links.get(port).release(Lph.vl(buffer, offset), credit);
        }

        @Override
        public void onMalformedDatagram(int length) {
            tally.count(Syndrome.FRAME_MALFORMED);
        }

        @Override
        public void onUp() {
            onChange(false);
            directory.onLinkUp();
            if (hasFailed) {
                hasFailed = false;
                environment.events.raise(EventKind.PORT_ACTIVE, port, Syndrome.NONE, 0);
            }
        }

        @Override
        public void onQuiet(boolean isQuiet) {
            onChange(isQuiet);
        }

        @Override
        public void onPeerDrain() {
            tryOtherPorts();
        }

        @Override
        public void onDown(DownCause cause) {
            if (cause == DownCause.PROTOCOL_ERROR) {
                onFailure(Syndrome.LINK_PROTOCOL_ERROR);
            } else if (cause == DownCause.PEER_SILENT || cause == DownCause.PATH_NARROWED) {
                onFailure(Syndrome.LINK_RETRY_FAILED);
            }
            if (cause != DownCause.CLOSED && isUp()) {
                onChange(false);
            }
        }

        private void onFailure(Syndrome cause) {
            hasFailed = true;
            environment.events.raise(EventKind.PORT_DOWN, port, cause, 0);
        }

        private void onChange(boolean isQuiet) {
            environment.network.setQuiet(port, isQuiet);
            tryOtherPorts();
        }

        /** Another port may be able to go on at once. */
        private void tryOtherPorts() {
            management.onLinkChanged();
            transport.onLinkChanged();
            deadlineNs = environment.nowNs;
        }
    }
}
