package io.ubswitch.lab.inprocess;

import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.fabric.routing.FabricCheck;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Routes;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Runner;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.status.Syndrome;
import java.util.function.Consumer;

/**
 * Runs a plan in one thread. In a simulated medium, equal plans have equal results, but for their
 * effort.
 */
public final class InProcessRunner implements Runner {
    private final Medium medium;

    public InProcessRunner(Medium medium) {
        this.medium = medium;
    }

    @Override
    public Result run(Plan plan, Consumer<Progress> listener) throws CommandException {
        try {
            return new InProcessRun(plan, tablesOf(plan), medium, listener).run();
        } catch (OutOfMemoryError e) {
            throw new CommandException(
                    Syndrome.COMMAND_FAILED,
                    "the lab does not fit in memory (%s); make it smaller, or give Java more, as in UBSWITCH_JAVA_OPTS=-Xmx16g"
                            .formatted(e.getMessage()),
                    e);
        }
    }

    private static void requireLanes(Plan plan, Tables tables) {
        int lanes = plan.settings().get(Settings.LANES);
        int needed = lanes == LinkSettings.MAX_LANES ? 1 : FabricCheck.of(tables).laneSteps() + 1;
        if (needed > lanes) {
            throw new IllegalArgumentException(
                    "these routes need %d lanes, and the links have %d; add --set lanes=%1$d, or use --routing up-down"
                            .formatted(needed, lanes));
        }
    }

    private static Tables tablesOf(Plan plan) throws CommandException {
        try {
            Tables tables = Routes.of(plan);
            requireLanes(plan, tables);
            return tables;
        } catch (IllegalArgumentException e) {
            throw new CommandException(
                    Syndrome.CONFIG_INVALID, plan.name() + ": " + e.getMessage(), e);
        }
    }
}
