package io.ubswitch.perf.compare;

import io.ubswitch.config.PortType;
import io.ubswitch.perf.forward.Load;
import io.ubswitch.perf.forward.Wiring;
import java.util.function.UnaryOperator;

/**
 * What the generator offers to the switch and to its peers.
 *
 * @param type that of the switch's ports; a peer always gets raw frames
 * @param path gives a wiring the offloads and the MTU of this traffic
 */
record Traffic(Load load, PortType type, UnaryOperator<Wiring> path) {
    static Traffic raw(Load load) {
        return new Traffic(load, PortType.RAW, UnaryOperator.identity());
    }

    static Traffic oneAtATime(Load load) {
        return new Traffic(load, PortType.RAW, Wiring::withoutOffloads);
    }

    /** A link cuts frames to fit the path. A relay cannot, so its path has no such limit. */
    static Traffic credited(Load load, int mtu) {
        return new Traffic(
                load,
                PortType.UDP,
                wiring -> wiring.type().hasLink() ? wiring.withMtu(mtu) : wiring);
    }

    Wiring over(Wiring wiring) {
        return path.apply(wiring);
    }
}
