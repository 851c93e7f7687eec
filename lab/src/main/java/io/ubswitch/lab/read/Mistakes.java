package io.ubswitch.lab.read;

import io.ubswitch.config.Fault;
import io.ubswitch.config.InvalidValueException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Collects the faults in a scenario's files, so that one run reports them all. */
final class Mistakes {
    private static final int LIMIT = 50;

    private final List<String> found = new ArrayList<>();

    /** Line 0 stands for the whole file. */
    void add(Path file, int line, String message) {
        if (!isFull()) {
            found.add(new Fault(line, message).describe(file.toString()));
        }
    }

    /** Runs a step, and notes what it refuses. */
    void attempt(Path file, int line, Runnable step) {
        try {
            step.run();
        } catch (InvalidValueException e) {
            add(file, line, String.valueOf(e.getMessage()));
        }
    }

    boolean isFull() {
        return found.size() >= LIMIT;
    }

    void throwIfAny() throws PlanException {
        if (!found.isEmpty()) {
            throw new PlanException(
                    String.join("\n", found)
                            + (isFull()
                                    ? "\nstopped after " + LIMIT + " faults; there may be more"
                                    : ""));
        }
    }
}
