package io.ubswitch.forwarding.observe;

import static io.ubswitch.forwarding.observe.FrameAddress.DESTINATION;
import static io.ubswitch.forwarding.observe.FrameAddress.SOURCE;

import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.wire.link.Lph;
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

    boolean passes(Note note) {
        return (ports.isEmpty() || ports.contains(note.port))
                && isInLane(note)
                && has(note, SOURCE, from)
                && has(note, DESTINATION, to)
                && (has(note, SOURCE, host) || has(note, DESTINATION, host));
    }

    private boolean isInLane(Note note) {
        return lanes == ANY_LANE
                || (note.bytesAtHand >= Lph.LENGTH
                        && (lanes >> Lph.vl(note.buffer, note.offset) & 1) != 0);
    }

    private static boolean has(Note note, FrameAddress address, Prefix prefix) {
        return address.isIn(prefix, note.buffer, note.offset, note.bytesAtHand);
    }
}
