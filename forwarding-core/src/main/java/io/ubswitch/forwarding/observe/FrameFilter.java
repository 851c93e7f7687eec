package io.ubswitch.forwarding.observe;

import static io.ubswitch.forwarding.observe.FrameAddress.DESTINATION;
import static io.ubswitch.forwarding.observe.FrameAddress.SOURCE;

import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/**
 * The frames that meet all of these conditions. {@link Prefix#DEFAULT} stands for any address.
 *
 * @param ports empty for any
 * @param host holds the source or the destination
 * @param lanes bit n is set for lane n
 */
public record FrameFilter(Set<String> ports, Prefix from, Prefix to, Prefix host, int lanes) {
    public static final int ANY_LANE = -1;
    public static final FrameFilter ALL =
            new FrameFilter(Set.of(), Prefix.DEFAULT, Prefix.DEFAULT, Prefix.DEFAULT, ANY_LANE);

    public FrameFilter {
        ports = Set.copyOf(ports);
    }

    boolean passes(String port, MemorySegment frame, long at, int length) {
        return (ports.isEmpty() || ports.contains(port))
                && (lanes == ANY_LANE
                        || (length >= Lph.LENGTH && (lanes >> Lph.vl(frame, at) & 1) != 0))
                && SOURCE.isIn(from, frame, at, length)
                && DESTINATION.isIn(to, frame, at, length)
                && (SOURCE.isIn(host, frame, at, length)
                        || DESTINATION.isIn(host, frame, at, length));
    }
}
