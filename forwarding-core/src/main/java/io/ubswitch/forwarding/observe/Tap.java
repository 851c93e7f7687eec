package io.ubswitch.forwarding.observe;

import java.lang.foreign.MemorySegment;

/**
 * One shard's way into the {@link Observatory}. It belongs to that shard's thread. A frame is put
 * to {@link #isWanted} first, so that one which no watch takes costs no note and no look at the
 * clock.
 */
public final class Tap {
    private final Observatory observatory;
    private final int shard;
    private final Note note = new Note();
    private Watch[] watches = {};

    // Bit n stands for watch n.
    private int openWatches;
    private int wantingWatches;

    Tap(Observatory observatory, int shard) {
        this.observatory = observatory;
        this.shard = shard;
    }

    /** Once in each duty cycle, so that each hook need only test a plain field. */
    public void refresh() {
        watches = observatory.watches();
        openWatches = 0;
        for (int i = 0; i < watches.length; i++) {
            openWatches |= watches[i].isOpen() ? 1 << i : 0;
        }
    }

    public boolean isWatched() {
        return openWatches != 0;
    }

    /**
     * Whether {@link #show} has anybody to show this frame to. A watch that wants it but has no
     * room counts it as lost.
     *
     * @param length the bytes at hand
     */
    public boolean isWanted(
            Sighting.Kind kind,
            String port,
            MemorySegment frame,
            long offset,
            int length,
            boolean isFollowed) {
        wantingWatches = 0;
        for (int open = openWatches; open != 0; open &= open - 1) {
            Watch watch = watches[Integer.numberOfTrailingZeros(open)];
            if (((isFollowed && watch.plan.follows())
                            || watch.picks(kind, port, frame, offset, length))
                    && watch.hasRoom(shard)) {
                wantingWatches |= Integer.lowestOneBit(open);
            }
        }
        return wantingWatches != 0;
    }

    /** Begins the note that the methods below pass on. */
    public Note note(Sighting.Kind kind, String port, String ingress) {
        return note.begin(kind, observatory.nowNs(), port, ingress);
    }

    /** Shows the note to those that wanted it, and returns whether a live trace took it. */
    public boolean show() {
        boolean isFollowed = false;
        for (; wantingWatches != 0; wantingWatches &= wantingWatches - 1) {
            Watch watch = watches[Integer.numberOfTrailingZeros(wantingWatches)];
            isFollowed |= watch.add(shard, note) && watch.plan.follows();
        }
        return isFollowed;
    }

    /** Reports the note, of a sampled drop or a link event, whether or not anybody watches. */
    public void report() {
        observatory.report(shard, note);
    }
}
