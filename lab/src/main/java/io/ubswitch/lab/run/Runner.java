package io.ubswitch.lab.run;

import io.ubswitch.lab.plan.Plan;
import java.io.IOException;
import java.util.function.Consumer;

/** Carries out a plan, live or in virtual time. */
public interface Runner {
    /**
     * How far a run has come.
     *
     * @param bytesDone those that have arrived and were verified
     */
    record Progress(long nowNs, int tasksDone, int taskCount, long bytesDone, long byteCount) {}

    /**
     * Tasks that fail are part of the result; an exception means that the lab could not be run.
     *
     * @param listener is called often, so it chooses when to show something
     */
    Result run(Plan plan, Consumer<Progress> listener) throws IOException;
}
