package io.ubswitch.endpoint.service;

/** How switches choose among paths: the RT field (section 5.3.2.1). */
public enum Routing {
    /** RT 00: one path for each flow, of any length. */
    PER_FLOW,
    /** RT 01: packets are sprayed over all paths. */
    PER_PACKET,
    /** RT 10: one shortest path for each flow. */
    PER_FLOW_SHORTEST,
    /** RT 11: packets are sprayed over the shortest paths. */
    PER_PACKET_SHORTEST;

    /** Whether packets may arrive out of order. */
    public boolean isPerPacket() {
        return this == PER_PACKET || this == PER_PACKET_SHORTEST;
    }
}
