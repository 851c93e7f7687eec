package io.ubswitch.forwarding.meter;

import io.ubswitch.link.Link;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.ReliableLink;
import java.util.concurrent.atomic.AtomicLongArray;

/** A port's counts by lane. The port's thread writes them; any thread may read. */
public final class LaneMeter {
    /** The credit of a link that has no flow control. */
    public static final int NO_CREDITS = -1;

    private static final int STRIDE = LaneCounter.values().length;

    /** Frames come in runs on one lane, so each costs only two plain additions. */
    private final class Run {
        private final LaneCounter framesName;
        private final LaneCounter bytesName;
        private int lane;
        private int frames;
        private long bytes;

        Run(LaneCounter framesName, LaneCounter bytesName) {
            this.framesName = framesName;
            this.bytesName = bytesName;
        }

        void count(int frameLane, int length) {
            if (frameLane != lane) {
                end();
                lane = frameLane;
            }
            frames++;
            bytes += length;
        }

        void end() {
            if (frames > 0) {
                add(lane, framesName, frames);
                add(lane, bytesName, bytes);
                frames = 0;
                bytes = 0;
            }
        }
    }

    private final AtomicLongArray counts = new AtomicLongArray(LinkSettings.MAX_LANES * STRIDE);
    private final Run received = new Run(LaneCounter.RX_FRAMES, LaneCounter.RX_BYTES);
    private final Run sent = new Run(LaneCounter.TX_FRAMES, LaneCounter.TX_BYTES);
    private volatile int usedLanes = 1;
    private int stalledLanes;
    private long settledNs;

    public LaneMeter() {
        for (int lane = 0; lane < LinkSettings.MAX_LANES; lane++) {
            counts.set(index(lane, LaneCounter.CREDIT_CELLS), NO_CREDITS);
        }
    }

    /** Bit n is set for lane 0, and for each lane n that has had a frame. */
    public int usedLanes() {
        return usedLanes;
    }

    public long get(int lane, LaneCounter name) {
        return counts.getAcquire(index(lane, name));
    }

    public void onReceived(int lane, int length) {
        received.count(lane, length);
    }

    public void onSent(int lane, int length) {
        sent.count(lane, length);
    }

    public void add(int lane, LaneCounter name, long amount) {
        int index = index(lane, name);
        counts.setRelease(index, counts.getPlain(index) + amount);
        int used = usedLanes;
        if ((used >> lane & 1) == 0) {
            usedLanes = used | 1 << lane;
        }
    }

    /**
     * Ends a batch, and lets readers see it. A link without credit keeps asking for some, so this
     * is called during a stall too.
     *
     * @param starvedLanes those whose frames wait for credit from now on
     */
    public void settle(Link link, int starvedLanes, long nowNs) {
        received.end();
        sent.end();
        for (int lanes = stalledLanes; lanes != 0; lanes &= lanes - 1) {
            add(Integer.numberOfTrailingZeros(lanes), LaneCounter.STALLED_NS, nowNs - settledNs);
        }
        stalledLanes = link.isUp() ? starvedLanes : 0;
        settledNs = nowNs;
        for (int lanes = usedLanes; lanes != 0; lanes &= lanes - 1) {
            int lane = Integer.numberOfTrailingZeros(lanes);
            counts.setRelease(
                    index(lane, LaneCounter.CREDIT_CELLS),
                    link instanceof ReliableLink credited
                            ? credited.availableCells(lane)
                            : NO_CREDITS);
        }
    }

    private static int index(int lane, LaneCounter name) {
        return lane * STRIDE + name.ordinal();
    }
}
