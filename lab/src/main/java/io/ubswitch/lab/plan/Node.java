package io.ubswitch.lab.plan;

/**
 * A host or a switch. A host with several links can relay.
 *
 * @param forwardDelayNs adds to the delay of all that the node sends
 */
public record Node(String name, boolean isHost, long forwardDelayNs) {}
