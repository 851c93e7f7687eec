package io.ubswitch.forwarding.route;

/**
 * One path of a route, as a trace shows it.
 *
 * @param state "up", "quiet", "drained" or "down"
 * @param isEligible whether the traced frame may take it now
 */
public record Candidate(String port, int cost, int weight, String state, boolean isEligible) {}
