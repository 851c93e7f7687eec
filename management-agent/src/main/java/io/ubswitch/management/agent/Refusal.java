package io.ubswitch.management.agent;

/** Ends the handling of a request, whose reply then has this status. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    final int status;

    Refusal(int status) {
        super(null, null, false, false);
        this.status = status;
    }

    static void unless(boolean condition, int status) throws Refusal {
        if (!condition) {
            throw new Refusal(status);
        }
    }
}
