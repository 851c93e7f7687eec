package io.ubswitch.perf.soak.load;

import java.io.Serializable;

/** A check that did not hold. */
public record Violation(Check check, String detail) implements Serializable {}
