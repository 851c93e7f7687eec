package io.ubswitch.lab.sim.trial;

import static io.ubswitch.lab.sim.Simulation.MS;

import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.fault.FaultSettings;
import io.ubswitch.lab.sim.Cable;
import io.ubswitch.lab.sim.ReusedMemory;
import io.ubswitch.lab.sim.SimHost;
import io.ubswitch.lab.sim.SimSwitch;
import io.ubswitch.lab.sim.Simulation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One seed: a fabric under faults and load, then healed, and checked all the way. */
public final class Trial {
    /** Longer than any wait for a dead peer. */
    private static final long PATIENCE_NS = 5 * Testbed.PEER_TIMEOUT_NS;

    /** Far more than any seed needs, unless something asks to run again and again at once. */
    private static final long MOST_EVENTS = 2_000_000;

    private static final List<Double> FAULT_RATES = List.of(0.0, 0.01, 0.03, 0.1);

    private final long seed;
    private final Simulation simulation;
    private final Dice dice;
    private final Journal journal;
    private final Testbed testbed;
    private final Checker checker;
    private final Workload workload;
    private final Set<Object> absent = new HashSet<>();
    private int pendingActions;
    private FaultSettings frameFaults = FaultSettings.NONE;

    /** Reclaims the memory, so an earlier trial that used it must be over. */
    public Trial(long seed, ReusedMemory memory) {
        this.seed = seed;
        memory.reclaim();
        simulation = new Simulation(seed, memory);
        dice = new Dice(simulation.newRandom());
        journal = new Journal(simulation);
        testbed = new Testbed(simulation);
        checker = new Checker(journal);
        workload = new Workload(new Dice(simulation.newRandom()), checker);
    }

    /**
     * Runs the trial, once.
     *
     * @throws AssertionError naming the seed, if an invariant breaks or the product throws
     */
    public void run() {
        try {
            journal.note("fabric", testbed);
            testbed.switches.forEach(SimSwitch::start);
            testbed.hosts.forEach(this::begin);
            importAll();
            storm();
            comeToRest();
            checker.isHealed = true;
            importAll();
            postToEveryPeer();
            comeToRest();
            checker.finish();
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError(
                    "seed %d failed at %,d ns: %s%n%s%nreplay: mvn -pl lab -am test -Dtest=TrialTest#replaysExactly -Dsurefire.failIfNoSpecifiedTests=false -Dubswitch.seed=%d"
                            .formatted(
                                    seed, simulation.nowNs(), failure.getMessage(), testbed, seed),
                    failure);
        }
    }

    /** Every fault, request and completion so far, with its time. */
    public List<String> journal() {
        return journal.lines();
    }

    public long fingerprint() {
        return simulation.fingerprint();
    }

    List<Op> ops() {
        return checker.ops;
    }

    private void begin(SimHost host) {
        var life = new Life(simulation, testbed, host, checker);
        life.receiveDelayNs = dice.oneIn(2) ? 0 : 2 * MS;
        host.setUser(life);
        checker.lives.add(life);
        life.jetties.forEach(jetty -> journal.note("a Jetty of " + life, jetty.service()));
    }

    private List<Life> living() {
        return checker.lives.stream().filter(life -> !life.hasEnded).toList();
    }

    private void importAll() {
        List<Life> living = living();
        living.forEach(life -> testbed.hosts.forEach(life::importFrom));
        comeToRest();
    }

    private void postToEveryPeer() {
        for (Life life : living()) {
            for (WorkQueues jetty : life.jetties) {
                life.imports.forEach(peer -> workload.post(life, jetty, peer));
            }
        }
    }

    /** Load and faults begin within one stretch of time. Chance faults last until the work ends. */
    private void storm() {
        long stretchNs = dice.pick(List.of(MS, 5 * MS, 30 * MS));
        setChanceFaults(true);
        for (int count = dice.between(3, 10); count > 0; count--) {
            SimHost host = dice.pick(testbed.hosts);
            simulation.after(dice.upToNs(stretchNs), () -> workload.postBurst(latestLifeOf(host)));
        }
        for (int count = dice.between(-2, 4); count > 0; count--) {
            simulation.after(dice.upToNs(stretchNs), this::pageOut);
        }
        for (int count = dice.between(-2, 2); count > 0; count--) {
            simulation.after(
                    dice.upToNs(stretchNs),
                    () -> beginOutage(dice.upToNs(dice.oneIn(8) ? 300 * MS : stretchNs)));
        }
        simulation.run(stretchNs);
        runUntil(() -> living().stream().allMatch(life -> life.debt() == null), 300 * MS);
        runUntil(() -> pendingActions == 0, PATIENCE_NS);
        setChanceFaults(false);
    }

    private Life latestLifeOf(SimHost host) {
        return checker.lives.reversed().stream()
                .filter(life -> life.host.equals(host))
                .findFirst()
                .orElseThrow();
    }

    private void setChanceFaults(boolean areOn) {
        List<Double> rates = areOn ? FAULT_RATES : List.of(0.0);
        double loss = dice.pick(rates);
        double duplication = dice.pick(rates);
        double reordering = dice.pick(rates);
        journal.note("loss, duplication, reordering", List.of(loss, duplication, reordering));
        testbed.cables.forEach(cable -> cable.setFaults(loss, duplication, reordering));
        if (testbed.links == Testbed.Links.RELIABLE_WITH_FRAME_FAULTS) {
            frameFaults =
                    new FaultSettings(ppm(rates), ppm(rates), ppm(rates), ppm(rates) / 4, 0, 0);
            journal.note("above the link", frameFaults);
            testbed.switches.forEach(this::injectFrameFaults);
        }
    }

    private int ppm(List<Double> rates) {
        return (int) (dice.pick(rates) * 1_000_000);
    }

    private void injectFrameFaults(SimSwitch into) {
        for (SwitchPort port : into.ports()) {
            var own =
                    new FaultSettings(
                            frameFaults.lossPpm(),
                            frameFaults.duplicatePpm(),
                            frameFaults.reorderPpm(),
                            frameFaults.corruptPpm(),
                            0,
                            dice.random().nextLong());
            port.inject(own, FaultSettings.NONE, simulation.memory());
        }
    }

    private void pageOut() {
        Life life = latestLifeOf(dice.pick(testbed.hosts));
        life.wasPagedOut = true;
        Region region = (dice.oneIn(2) ? life.bulk : life.words).region;
        String name = (region.equals(life.bulk.region) ? "the bulk of " : "the words of ") + life;
        takeAway(
                name,
                dice.upToNs(2 * MS),
                () -> region.setResident(false),
                () -> region.setResident(true));
    }

    private void beginOutage(long durationNs) {
        checker.hadOutage = true;
        switch (dice.between(0, 3)) {
            case 0 -> {
                Cable cable = dice.pick(testbed.cables);
                takeAway(cable, durationNs, () -> cable.setCut(true), () -> cable.setCut(false));
            }
            case 1 -> {
                SimSwitch victim = dice.pick(testbed.switches);
                takeAway(
                        victim,
                        durationNs,
                        victim::kill,
                        () -> {
                            victim.start();
                            injectFrameFaults(victim);
                        });
            }
            default -> {
                SimHost victim = dice.pick(testbed.hosts);
                takeAway(
                        victim,
                        durationNs,
                        () -> {
                            latestLifeOf(victim).hasEnded = true;
                            victim.kill();
                        },
                        () -> restart(victim));
            }
        }
    }

    /** Peers go on with their old imports for a while, and then use the new life. */
    private void restart(SimHost host) {
        begin(host);
        testbed.hosts.forEach(checker.lives.getLast()::importFrom);
        for (Life life : living()) {
            later(dice.upToNs(5 * MS), () -> life.importFrom(host));
            later(dice.upToNs(20 * MS), () -> workload.postBurst(life));
        }
    }

    private void takeAway(Object what, long durationNs, Runnable remove, Runnable restore) {
        if (absent.add(what)) {
            journal.note("gone", what);
            remove.run();
            later(
                    durationNs,
                    () -> {
                        journal.note("back", what);
                        absent.remove(what);
                        restore.run();
                    });
        }
    }

    private void later(long delayNs, Runnable action) {
        pendingActions++;
        simulation.after(
                delayNs,
                () -> {
                    pendingActions--;
                    action.run();
                });
    }

    private void comeToRest() {
        runUntil(() -> debt() == null, PATIENCE_NS);
        String debt = debt();
        if (debt != null) {
            throw new Violation("no progress after healing: " + debt);
        }
        checker.onRest();
    }

    private @Nullable String debt() {
        for (Life life : living()) {
            String debt = life.debt();
            if (debt != null) {
                return debt;
            }
        }
        return testbed.debt();
    }

    /** Looks ever less often. The first wait outlasts a datagram that is late on every hop. */
    private void runUntil(BooleanSupplier condition, long mostNs) {
        long endNs = simulation.nowNs() + mostNs;
        long waitNs = 3 * MS;
        do {
            boolean spins =
                    simulation.runUntil(() -> simulation.eventCount() > MOST_EVENTS, waitNs);
            Violation.unless(!spins, "events without end", MOST_EVENTS);
            waitNs += waitNs / 2;
        } while (!condition.getAsBoolean() && simulation.nowNs() < endNs);
    }
}
