package io.ubswitch.forwarding.queue;

/** Holds a port to a rate, counting whole frames from the LPH on. */
public final class Pacer {
    /** How much sending time an idle port may save up. */
    private static final double BURST_NS = 1e6;

    /** A port with frames waiting may make up for being woken this late, and so keeps its rate. */
    private static final double CATCH_UP_NS = 10e6;

    private final double nsPerByte;
    private double debtNs;
    private long settledNs;

    public Pacer(long bitsPerSecond) {
        nsPerByte = bitsPerSecond == QueueSettings.UNPACED ? 0 : Byte.SIZE * 1e9 / bitsPerSecond;
    }

    public boolean allows(long nowNs, boolean hasBacklog) {
        if (nsPerByte == 0) {
            return true;
        }
        debtNs = Math.max(debtNs - (nowNs - settledNs), hasBacklog ? -CATCH_UP_NS : -BURST_NS);
        settledNs = nowNs;
        return !isHolding();
    }

    public void onSent(int frameLength) {
        debtNs += frameLength * nsPerByte;
    }

    public boolean isHolding() {
        return debtNs > 0;
    }

    /** When a pacer that is holding allows the next frame. */
    public long releaseNs() {
        return settledNs + (long) Math.ceil(debtNs);
    }
}
