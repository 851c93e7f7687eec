package io.ubswitch.lab.sim.trial;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.engine.Lookup;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.lab.sim.SimHost;
import io.ubswitch.lab.sim.Simulation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The program on a host from one start to its death: its memory, its Jetties and its imports. */
final class Life implements SimHost.User {
    /** The same in every life, so that it cannot be what keeps an earlier life's packets out. */
    static final int TOKEN = 0x5EED70CE;

    static final int MEMORY_BYTES = 384 * 1024;
    static final int MOST_MESSAGE_BYTES = 17 * 1024;

    private static final int WORD_AREA_BYTES = 24 * 1024;
    private static final int SEND_DEPTH = 1024;
    private static final int MOST_RECEIVES = 3;
    private static final Directory.Name NAME = Directory.Name.ofSegment("bulk");

    /** A peer's life as an import showed it. That life may have ended since. */
    record Import(Life life, long incarnation) {
        Remote of(Area area) {
            return area.remote(life.host.cna(), incarnation);
        }

        Remote of(WorkQueues jetty) {
            return new Remote(life.host.cna(), incarnation, jetty.id(), 0, 0, TOKEN);
        }
    }

    final SimHost host;
    final Engine engine;
    final MemorySegment memory;
    final Area bulk;

    /** For atomics and notifications. Its first word is the counter of tickets. */
    final Area words;

    final List<WorkQueues> jetties = new ArrayList<>();
    final List<Import> imports = new ArrayList<>();

    /** The requests that may yet change this memory. */
    final List<Op> watched = new ArrayList<>();

    boolean hasEnded;
    boolean wasPagedOut;

    /** The most that a receive buffer stays away after its use. */
    long receiveDelayNs;

    private final Simulation simulation;
    private final Checker checker;
    private final Dice dice;
    private final String name;
    private final Completions completions = new Completions();
    private final List<Lookup> lookups = new ArrayList<>();
    private final BitSet postedReceives = new BitSet();

    Life(Simulation simulation, Testbed testbed, SimHost host, Checker checker) {
        this.simulation = simulation;
        this.host = host;
        this.checker = checker;
        name = host + "." + checker.lives.stream().filter(life -> life.host.equals(host)).count();
        dice = new Dice(simulation.newRandom());
        host.start();
        engine = host.engine();
        memory = simulation.memory().allocate(MEMORY_BYTES).fill(Span.BLANK);
        words = new Area(engine, memory.asSlice(0, WORD_AREA_BYTES));
        words.memory.set(JAVA_LONG, 0, 0);
        bulk = new Area(engine, memory.asSlice(WORD_AREA_BYTES));
        engine.directory()
                .publish(
                        NAME,
                        new Directory.Entry(
                                bulk.region.tokenId(),
                                bulk.region.address(),
                                bulk.region.length()));
        addJetty(testbed.service);
        for (int count = dice.between(0, 2); count > 0; count--) {
            addJetty(testbed.drawService());
        }
    }

    /** Asks for a peer's segment. The import that it has stays in use until the answer comes. */
    void importFrom(SimHost peer) {
        if (!hasEnded && !peer.equals(host)) {
            lookups.add(engine.directory().ask(peer.cna(), NAME));
            host.wake();
        }
    }

    boolean isImporting() {
        return !lookups.isEmpty();
    }

    /** What keeps it from being at rest, or null. */
    @Nullable String debt() {
        if (jetties.stream().anyMatch(jetty -> jetty.freeSendSlots() != SEND_DEPTH)) {
            return this + " has requests that have not completed";
        }
        if (isImporting() || !engine.isIdle()) {
            return this + (isImporting() ? " has an import without an answer" : " is not idle");
        }
        int objects = engine.entity().objectsInUse();
        return objects == 0 ? null : this + " has " + objects + " pooled objects in use";
    }

    /** Closes the Jetties, which must give back every receive buffer. */
    void close() {
        engine.closeJetties();
        afterFrame();
        Violation.unless(postedReceives.isEmpty(), "a receive never completed", this);
    }

    /** The first byte that is not blank, or -1. A life may end with a message half received. */
    long firstStrayByte() {
        postedReceives.stream()
                .forEach(
                        offset -> bulk.memory.asSlice(offset, MOST_MESSAGE_BYTES).fill(Span.BLANK));
        return Span.firstWritten(memory);
    }

    @Override
    public void afterFrame() {
        checker.look(this);
        for (Work work = completions.poll(); work != null; work = completions.poll()) {
            if (work.opcode == Work.RECEIVE) {
                onReceive(work);
            } else {
                checker.onCompletion(work);
            }
            work.recycle();
        }
    }

    @Override
    public void afterCycle() {
        afterFrame();
        lookups.removeIf(this::finish);
    }

    @Override
    public String toString() {
        return name;
    }

    private void addJetty(Service service) {
        WorkQueues jetty =
                engine.createJetty(
                        new WorkQueues.Settings(
                                SEND_DEPTH,
                                MOST_RECEIVES,
                                TOKEN,
                                completions,
                                completions,
                                service,
                                NetworkSettings.DEFAULT_NPI,
                                jetties.isEmpty()));
        jetties.add(jetty);
        for (int count = dice.between(1, MOST_RECEIVES); count > 0; count--) {
            postReceive(jetty, (int) bulk.reserve(MOST_MESSAGE_BYTES, 1));
        }
    }

    private void postReceive(WorkQueues jetty, int offset) {
        postedReceives.set(offset);
        jetty.postReceive(offset, bulk.region, offset, MOST_MESSAGE_BYTES);
    }

    private void onReceive(Work work) {
        int offset = (int) work.id;
        Violation.unless(postedReceives.get(offset), "a receive completed twice", this);
        postedReceives.clear(offset);
        MemorySegment buffer = bulk.memory.asSlice(offset, MOST_MESSAGE_BYTES);
        checker.onReceive(this, work, buffer);
        buffer.fill(Span.BLANK);
        WorkQueues jetty = work.owner;
        simulation.after(dice.upToNs(receiveDelayNs), () -> postReceive(jetty, offset));
    }

    private boolean finish(Lookup lookup) {
        if (!lookup.isDone()) {
            return false;
        }
        engine.directory().end(lookup);
        Remote found = lookup.toRemote(TOKEN);
        Life peer =
                checker.lives.stream()
                        .filter(
                                life ->
                                        life.host.cna() == found.cna()
                                                && life.bulk.region.address() == found.address())
                        .findFirst()
                        .orElseThrow(
                                () -> new Violation(this + " imported a segment that nobody has"));
        imports.removeIf(earlier -> earlier.life.host.equals(peer.host));
        imports.add(new Import(peer, found.incarnation()));
        return true;
    }
}
