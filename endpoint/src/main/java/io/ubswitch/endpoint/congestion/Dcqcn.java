package io.ubswitch.endpoint.congestion;

/**
 * DCQCN, at the pace of software: its timers follow the round trip, and since there is no line
 * rate, the first notification starts from the rate that was really being sent.
 */
final class Dcqcn implements CongestionControl {
    private static final double NS_PER_SECOND = 1e9;
    private static final long SHORTEST_PERIOD_NS = 1_000_000;
    private static final double GAIN = 1.0 / 16;
    private static final int FAST_RECOVERY_PERIODS = 5;
    private static final double LOWEST_RATE = 16_000;
    private static final double HIGHEST_RATE = 12.5e9;

    private final int mtu;
    private final Signal signal;
    private double rate = HIGHEST_RATE;
    private double targetRate = HIGHEST_RATE;
    private double alpha = 1;
    private int calmPeriods;
    private long periodNs = SHORTEST_PERIOD_NS;
    private long periodStartNs;
    private long bytesInPeriod;
    private double sentRate = HIGHEST_RATE;
    private long nextCutNs;
    private long shortestSampleNs = Long.MAX_VALUE;

    Dcqcn(int mtu, Signal signal) {
        this.mtu = mtu;
        this.signal = signal;
    }

    @Override
    public Signal signal() {
        return signal;
    }

    @Override
    public long bytesPerSecond() {
        return (long) rate;
    }

    @Override
    public int onSend(int bytes, long nowNs) {
        bytesInPeriod += bytes;
        if (nowNs - periodStartNs >= periodNs) {
            sentRate = bytesInPeriod * NS_PER_SECOND / (nowNs - periodStartNs);
            periodStartNs = nowNs;
            bytesInPeriod = 0;
            if (nowNs >= nextCutNs) {
                recover();
            }
        }
        return 0;
    }

    @Override
    public void onFeedback(Feedback feedback) {
        periodNs = Math.max(SHORTEST_PERIOD_NS, feedback.roundTripNs());
        boolean isCongested = isDelayed(feedback.sampleNs()) || feedback.severity() > 0;
        if (isCongested && feedback.nowNs() >= nextCutNs) {
            nextCutNs = feedback.nowNs() + periodNs;
            targetRate = Math.min(rate, 2 * sentRate);
            rate = Math.max(LOWEST_RATE, targetRate * (1 - alpha / 2));
            alpha += GAIN * (1 - alpha);
            calmPeriods = 0;
        }
    }

    private boolean isDelayed(long sampleNs) {
        if (sampleNs == 0) {
            return false;
        }
        shortestSampleNs = Math.min(shortestSampleNs, sampleNs);
        return sampleNs > 2 * shortestSampleNs + SHORTEST_PERIOD_NS;
    }

    private void recover() {
        alpha *= 1 - GAIN;
        int steps = Math.max(0, ++calmPeriods - FAST_RECOVERY_PERIODS);
        targetRate =
                Math.min(HIGHEST_RATE, targetRate + steps * (mtu / 8.0) * NS_PER_SECOND / periodNs);
        rate = (rate + targetRate) / 2;
    }
}
