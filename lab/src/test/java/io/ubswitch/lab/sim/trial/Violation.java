package io.ubswitch.lab.sim.trial;

/** An invariant that did not hold. */
final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    Violation(String what) {
        super(what);
    }

    static void unless(boolean holds, String what, Object subject) {
        if (!holds) {
            throw new Violation(what + ": " + subject);
        }
    }
}
