package io.ubswitch.lab.inprocess;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.lab.plan.PacketFault;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Task;
import io.ubswitch.lab.run.Carriage;
import io.ubswitch.lab.run.Payloads;
import io.ubswitch.lab.run.Piece;
import io.ubswitch.lab.run.TaskDriver;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An endpoint's engine, which posts the pieces that it is given. */
final class HostStation extends Station {
    private static final int TOKEN = 1;

    /** Takes the end of a piece, with the reason if it failed. */
    interface Listener {
        void onCompletion(Piece piece, @Nullable String failure);
    }

    /** The task is {@link PacketFault#ANY} for a Jetty that tasks share. */
    private record JettyKey(int priority, boolean bypasses, int channels, int task) {}

    private final Engine engine;
    private final Settings settings;
    private final FaultRules faults;
    private final Completions completions = new Completions();
    private final Map<JettyKey, WorkQueues> jetties = new HashMap<>();
    private Region pattern = Region.NONE;
    private Region landing = Region.NONE;
    private Listener listener = (_, _) -> {};
    private boolean isCollecting;

    HostStation(
            Simulation simulation,
            EngineSettings engineSettings,
            List<Jack> jacks,
            Settings settings,
            FaultRules faults) {
        super(simulation);
        this.settings = settings;
        this.faults = faults;
        List<Function<LinkListener, Link>> ports = new ArrayList<>();
        for (Jack jack : jacks) {
            int index = ports.size();
            ports.add(linkListener -> jack.plugInto(this, index, jack.outgoing, linkListener));
        }
        engine = new Engine(engineSettings, ports, simulation.newRandom());
        wake();
    }

    void serve(Payloads payloads, Listener completionListener) {
        pattern = engine.entity().regions().register(payloads.pattern(), Region.READ, TOKEN);
        landing = engine.entity().regions().register(payloads.landing(), Region.WRITE, TOKEN);
        listener = completionListener;
    }

    long retransmits() {
        return engine.tally().retransmits;
    }

    void post(Piece piece, HostStation peer) {
        engine.advanceTo(simulation.nowNs());
        try {
            engine.post(requestFor(piece, peer));
        } catch (IllegalStateException e) { // Too many peers at once.
            simulation.after(0, () -> listener.onCompletion(piece, String.valueOf(e.getMessage())));
        }
        if (!isCollecting) {
            wake();
        }
    }

    @Override
    void receive(int port, Datagram datagram) {
        engine.advanceTo(simulation.nowNs());
        engine.link(port).onDatagram(datagram.buffer, datagram.offset, datagram.length);
        ring();
    }

    @Override
    void change(int port, Runnable action) {
        engine.advanceTo(simulation.nowNs());
        action.run();
        ring();
    }

    @Override
    protected void ring() {
        do {
            collect();
            engine.poll(simulation.nowNs());
        } while (completions.hasEntry());
        sleepUntil(engine.nextDeadlineNs());
    }

    private void collect() {
        isCollecting = true;
        for (Work work = completions.poll(); work != null; work = completions.poll()) {
            var piece = (Piece) requireNonNull(work.attachment);
            String failure = work.hasFailed() ? work.syndrome + ": " + work.syndrome.cause() : null;
            work.recycle();
            listener.onCompletion(piece, failure);
        }
        isCollecting = false;
    }

    private Work requestFor(Piece piece, HostStation peer) {
        WorkQueues jetty = jettyFor(piece);
        Work work;
        if (piece.isRead()) {
            work =
                    jetty.newRequest(
                                    TaOpcode.READ,
                                    0,
                                    landing,
                                    piece.landingOffset(),
                                    piece.length())
                            .to(peer.remote(peer.pattern), piece.patternOffset());
        } else {
            boolean notifies = piece.noticeOffset() != Piece.NO_NOTICE;
            Remote target = peer.remote(peer.landing);
            work =
                    jetty.newRequest(
                                    notifies ? TaOpcode.WRITE_WITH_NOTIFY : TaOpcode.WRITE,
                                    0,
                                    pattern,
                                    piece.patternOffset(),
                                    piece.length())
                            .to(target, piece.landingOffset());
            if (notifies) {
                work.telling(target, piece.noticeOffset(), Piece.NOTICE);
            }
        }
        work.completesInOrder = false; // Tasks share the Jetty, and one must not wait for another.
        work.attachment = piece;
        return work;
    }

    private Remote remote(Region region) {
        return new Remote(
                engine.settings().network().cna(),
                Remote.ANY_LIFE,
                region.tokenId(),
                region.address(),
                region.length(),
                TOKEN);
    }

    private WorkQueues jettyFor(Piece piece) {
        Task task = piece.task();
        int owner = faults.targets(piece.index()) ? piece.index() : PacketFault.ANY;
        return jetties.computeIfAbsent(
                new JettyKey(task.priority(), task.operation().bypasses(), task.channels(), owner),
                _ -> {
                    WorkQueues jetty = newJetty(Carriage.of(task, settings));
                    if (owner != PacketFault.ANY) {
                        faults.noteJetty(owner, jetty.id());
                    }
                    return jetty;
                });
    }

    private WorkQueues newJetty(Carriage carriage) {
        var profile =
                new Profile(
                        carriage.transport(),
                        carriage.format(),
                        carriage.serviceLevel(),
                        0,
                        carriage.routing(),
                        Profile.Answers.BY_TAACK,
                        carriage.retransmission(),
                        engine.settings().transport().signal(),
                        carriage.channels());
        return engine.createJetty(
                new WorkQueues.Settings(
                        TaskDriver.DEPTH,
                        0,
                        TOKEN,
                        completions,
                        completions,
                        new Service(ServiceMode.ROI, profile),
                        NetworkSettings.DEFAULT_NPI,
                        false));
    }
}
