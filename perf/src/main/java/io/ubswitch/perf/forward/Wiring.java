package io.ubswitch.perf.forward;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.TwoHosts;

/**
 * The way that frames take: from our source to the switch's ingress port, and from its egress port
 * to our sink.
 *
 * @param dcna a destination that the switch routes to the egress port
 */
record Wiring(
        PortType type,
        HostPort source,
        HostPort ingress,
        HostPort egress,
        HostPort sink,
        int dcna) {

    static Wiring between(TwoHosts hosts, PortType type) {
        Host from = hosts.a();
        Host to = hosts.b();
        return new Wiring(type, from.listen(), from.peer(), to.peer(), to.listen(), to.cna());
    }
}
