package io.ubswitch.forwarding;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.observe.Note;
import io.ubswitch.forwarding.observe.Sampler;
import io.ubswitch.forwarding.observe.Sighting.Kind;
import io.ubswitch.forwarding.observe.Tap;
import io.ubswitch.link.Counters;
import io.ubswitch.link.DownCause;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a port tells of its frames and its link. Every drop is counted here, so none escapes being
 * sampled. While nobody watches, each of the other calls for a frame is one test.
 */
final class PortTap {
    private static final long SAMPLE_INTERVAL_NS = 1_000_000_000;

    private final String name;
    private final int index;
    private final Shard shard;
    private final Tap tap;
    private final IntFunction<String> portNames;
    private final Counters<DropReason> drops = new Counters<>(DropReason.class);
    private final Sampler sampler = new Sampler(DropReason.values().length, SAMPLE_INTERVAL_NS);
    private Kind linkState = Kind.LINK_DOWN;

    PortTap(String name, int index, Shard shard) {
        this.name = name;
        this.index = index;
        this.shard = shard;
        tap = shard.tap();
        portNames = shard::portName;
    }

    Counters<DropReason> drops() {
        return drops;
    }

    /** Returns the origin, marked if a live trace follows the frame. */
    int received(MemorySegment frame, long offset, int length, int origin) {
        return tap.isWatched() && show(Kind.RECEIVED, frame, offset, length, origin)
                ? Origin.traced(origin)
                : origin;
    }

    void sent(MemorySegment frame, long offset, int length, int origin) {
        if (tap.isWatched()) {
            show(Kind.SENT, frame, offset, length, origin);
        }
    }

    void queued(MemorySegment frame, long offset, int length, int origin, long bytesAhead) {
        if (Origin.isTraced(origin)
                && tap.isWanted(Kind.QUEUED, name, frame, offset, length, true)) {
            note(Kind.QUEUED, name, origin).frame(frame, offset, length).detail(null, bytesAhead);
            tap.show();
        }
    }

    /** For a traced frame, which this shard has just routed. */
    void routed(FrameSlot slot, int verdict, Router router) {
        String egress = Verdict.isPort(verdict) ? portNames.apply(verdict) : "";
        if (tap.isWanted(Kind.ROUTED, egress, slot.buffer, slot.offset, slot.length, true)) {
            note(Kind.ROUTED, egress, slot.origin)
                    .frame(slot.buffer, slot.offset, slot.length)
                    .detail(
                            router.routes(),
                            router.isValley(Origin.port(slot.origin), verdict) ? 1 : 0);
            tap.show();
        }
        if (verdict == Verdict.LOCAL) {
            show(Kind.KEPT, slot.buffer, slot.offset, slot.length, slot.origin);
        }
    }

    void dropped(DropReason reason, MemorySegment frame, long offset, int length, int origin) {
        drops.increment(reason);
        tell(reason, frame, offset, length, origin);
    }

    /** Drops a datagram that never became a frame. */
    void refused(DropReason reason, int length) {
        dropped(reason, MemorySegment.NULL, 0, length, Origin.of(index, 0, 0));
    }

    /** The kernel tells of these only after their bytes are gone. */
    void lost(int frames, long bytes) {
        drops.add(DropReason.SEND_FAILED, frames);
        tell(DropReason.SEND_FAILED, MemorySegment.NULL, 0, (int) (bytes / frames), Origin.NONE);
    }

    /** Reports the link's state if it has changed. */
    void linkIs(boolean isUp, boolean isQuiet, @Nullable DownCause cause) {
        Kind state = !isUp ? Kind.LINK_DOWN : isQuiet ? Kind.LINK_QUIET : Kind.LINK_UP;
        if (state != linkState) {
            linkState = state;
            tap.note(state, name, "").detail(cause == null ? DownCause.CLOSED : cause, 0);
            tap.report();
        }
    }

    private void tell(DropReason reason, MemorySegment frame, long offset, int length, int origin) {
        boolean isSampled = sampler.picks(reason.ordinal(), shard.nowNs());
        int atHand = frame.byteSize() == 0 ? 0 : length;
        if ((tap.isWatched()
                        && tap.isWanted(
                                Kind.DROPPED, name, frame, offset, atHand, Origin.isTraced(origin)))
                || isSampled) {
            note(Kind.DROPPED, name, origin)
                    .frame(frame, offset, length)
                    .detail(reason, drops.get(reason));
            tap.show();
            if (isSampled) {
                tap.report();
            }
        }
    }

    private boolean show(Kind kind, MemorySegment frame, long offset, int length, int origin) {
        if (!tap.isWanted(kind, name, frame, offset, length, Origin.isTraced(origin))) {
            return false;
        }
        note(kind, name, origin).frame(frame, offset, length);
        return tap.show();
    }

    private Note note(Kind kind, String port, int origin) {
        return tap.note(kind, port, portNames.apply(Origin.port(origin)));
    }
}
