package io.ubswitch.lab.plan;

/** One way out of a node towards a host. Those of the lowest cost share the load. */
public record GivenRoute(Port out, int destination, int cost) {}
