package io.ubswitch.lab.inprocess;

import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.run.Piece;
import io.ubswitch.lab.run.Reach;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Runner;
import io.ubswitch.lab.run.TaskDriver;
import io.ubswitch.lab.sim.Alarm;
import io.ubswitch.lab.sim.Simulation;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run: brings the links up and sets up the channels, and then times the workload. */
final class InProcessRun {
    private static final int EVENTS_BETWEEN_REPORTS = 1 << 14;

    /** The clock must not wrap, whatever timer is added to it. */
    private static final long LAST_TICK = Long.MAX_VALUE / 4;

    private final Plan plan;
    private final Consumer<Runner.Progress> listener;
    private final Medium medium;
    private final Tuning tuning;
    private final Simulation simulation;
    private final FaultRules faults;
    private final Fabric fabric;
    private final TaskDriver driver;
    private final DeadlockWatch deadlock;
    private final Alarm taskAlarm =
            new Alarm() {
                @Override
                protected void ring() {
                    driver.poll(nowNs());
                    awaitNextTask();
                }
            };
    private @Nullable Meter meter;
    private int events;

    InProcessRun(Plan plan, Tables tables, Medium medium, Consumer<Runner.Progress> listener) {
        this.plan = plan;
        this.medium = medium;
        this.listener = listener;
        tuning = new Tuning(plan, tables, medium);
        simulation = new Simulation(plan.settings().get(Settings.SEED), new Slab());
        faults = new FaultRules(plan, tuning, simulation);
        fabric = new Fabric(plan, tables, tuning, simulation, medium, faults);
        deadlock = new DeadlockWatch(simulation, fabric, tuning, medium);
        driver = new TaskDriver(plan, tuning.taskWindowBytes(), simulation.memory(), this::post);
        fabric.hosts().forEach(host -> host.serve(driver.payloads(), this::onCompletion));
        Reach.forEachStranded(plan, tables, driver::refuse);
    }

    Result run() {
        prepare();
        long wallBeforeNs = System.nanoTime();
        long cpuBeforeNs = cpuNs();
        var measured = new Meter(plan, tuning, simulation, fabric);
        meter = measured;
        faults.begin(driver::isRunning);
        new LinkChanges(plan, tuning, simulation, fabric).begin();
        driver.start();
        awaitNextTask();
        runUntil(driver::isDone);
        if (!driver.isDone()) {
            driver.abandon(
                    deadlock.hasStruck()
                            ? "the fabric is deadlocked"
                            : "the run is longer than the clock can count",
                    nowNs());
        }
        var effort = new Result.Effort(System.nanoTime() - wallBeforeNs, cpuNs() - cpuBeforeNs);
        List<Result.LinkLoad> links = measured.links();
        List<Result.Sample> timeline = measured.timeline();
        Result.Totals totals = measured.totals(faults.lostCount());
        if (driver.results().stream().anyMatch(task -> task.outcome() == Result.Outcome.FAILED)) {
            // Traffic elsewhere may have kept a deadlock from being seen until its victims timed
            // out.
            advance(deadlock::hasStruck, 8 * pauseTicks());
        }
        return new Result(
                plan,
                !medium.isReal(),
                driver.results(),
                links,
                timeline,
                totals,
                deadlock.cycle(),
                plan.ignored(),
                effort);
    }

    private void prepare() {
        while (!fabric.isUp()) {
            if (simulation.nowNs() > tuning.peerTimeoutTicks()) {
                throw new IllegalStateException("a link did not come up");
            }
            advance(() -> false, pauseTicks());
        }
        driver.prepare();
        runUntil(driver::isPrepared);
        // The last acknowledgements.
        advance(() -> false, Simulation.MS + pauseTicks());
    }

    private void runUntil(BooleanSupplier isOver) {
        advance(
                () -> {
                    if (++events % EVENTS_BETWEEN_REPORTS == 0 || medium.isReal()) {
                        listener.accept(driver.progress(nowNs()));
                    }
                    return deadlock.hasStruck() || isOver.getAsBoolean();
                },
                LAST_TICK - simulation.nowNs());
    }

    /** Long enough for credit to return; but on a real clock, a slow link must not cost minutes. */
    private long pauseTicks() {
        return Math.min(
                tuning.creditReturnTicks(), medium.isReal() ? 20 * Simulation.MS : LAST_TICK);
    }

    private void advance(BooleanSupplier isOver, long mostTicks) {
        medium.runUntil(
                simulation, (port, arrival) -> fabric.jack(port).take(arrival), isOver, mostTicks);
    }

    private void post(Piece piece) {
        fabric.host(piece.task().source()).post(piece, fabric.host(piece.task().destination()));
    }

    private void onCompletion(Piece piece, @Nullable String failure) {
        driver.onCompletion(piece, failure, nowNs());
        awaitNextTask();
    }

    private void awaitNextTask() {
        if (meter != null) {
            simulation.ringBy(taskAlarm, meter.ticksAt(driver.deadlineNs()));
        }
    }

    private long nowNs() {
        return meter == null ? 0 : meter.nowNs();
    }

    private static long cpuNs() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }
}
