package io.ubswitch.forwarding.observe;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.link.DownCause;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened to a frame or a link.
 *
 * @param ingress the port that the frame came in by, or empty
 * @param length the whole frame's
 * @param bytes the start of the frame as it was then; empty if it was not at hand
 * @param detail see {@link Kind}
 * @param amount see {@link Kind}
 */
public record Sighting(
        Kind kind,
        long timeNs,
        String port,
        String ingress,
        int length,
        MemorySegment bytes,
        @Nullable Object detail,
        long amount) {
    /** What happened. */
    public enum Kind {
        RECEIVED,
        /**
         * The detail is the table that was in force; the port is empty if none was chosen; the
         * amount is 1 if the frame moved to the next lane in a valley.
         */
        ROUTED,
        /** The frame was for the switch itself. */
        KEPT,
        /** The amount is the bytes that were waiting. */
        QUEUED,
        SENT,
        /** The detail is the reason; the amount is the port's count of such drops so far. */
        DROPPED,
        LINK_UP,
        LINK_QUIET,
        /** The detail is the cause. */
        LINK_DOWN
    }

    public DropReason reason() {
        return (DropReason) requireNonNull(detail);
    }

    public DownCause cause() {
        return (DownCause) requireNonNull(detail);
    }

    public RouteTable routes() {
        return (RouteTable) requireNonNull(detail);
    }

    /** The same with bytes of its own, which outlast the ring that they came from. */
    public Sighting kept() {
        var copy = MemorySegment.ofArray(bytes.toArray(JAVA_BYTE));
        return new Sighting(kind, timeNs, port, ingress, length, copy, detail, amount);
    }
}
