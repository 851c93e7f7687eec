package io.ubswitch.lab.plan;

/** A node's port. The numbers are the user's, and may have gaps. */
public record Port(int node, int number) {}
