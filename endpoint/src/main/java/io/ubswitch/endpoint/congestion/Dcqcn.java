package io.ubswitch.endpoint.congestion;

/**
 * DCQCN's two rates, for a fabric with no line rate and no exact timers. It works in rounds, and
 * alpha is the share of the last round's packets that were notified. The current rate gives way at
 * once and returns at once, which steadies the queue; the target moves slowly, towards fairness.
 */
final class Dcqcn implements CongestionControl {
    private static final double NS_PER_SECOND = 1e9;
    private static final long SHORTEST_ROUND_NS = 900_000;
    private static final int FEWEST_PACKETS = 2;

    /** Receivers merge the notifications within this time. */
    private static final double NOTIFICATION_NS = 50_000;

    private static final double RATE_CUT = 0.6;
    private static final double TARGET_CUT = 0.04;
    private static final double SEVERE_TARGET_CUT = 0.12;

    /** A step is the geometric mean of the target and this, so slow flows gain on fast ones. */
    private static final double STEP_RATE = 5000;

    private static final int CALM_ROUNDS = 64;
    private static final double STEPS_PER_CALM_ROUND = 0.25;
    private static final double MOST_GROWTH = 0.2;
    private static final double FIRST_RATE = 3e6;
    private static final double LOWEST_RATE = 64_000;
    private static final double WINDOW_ROUNDS = 1.25;

    private final int mtu;
    private final Signal signal;
    private double rate = FIRST_RATE;
    private double targetRate = FIRST_RATE;

    /** Lasts until a severe mark, which all senders see; light ones would stop a few by chance. */
    private boolean isStarting = true;

    private long calmRounds;
    private long roundNs = SHORTEST_ROUND_NS;
    private double packetBytes;

    // The round in progress.
    private long startNs;
    private long sentBytes;
    private int packets;
    private int notifications;
    private boolean isSevere;
    private boolean isDelayed;

    Dcqcn(int mtu, Signal signal) {
        this.mtu = mtu;
        this.signal = signal;
    }

    @Override
    public Signal signal() {
        return signal;
    }

    /** A little more than the rate needs, so that it stops a sender whose receiver has stalled. */
    @Override
    public long windowBytes() {
        return 2L * mtu + (long) (WINDOW_ROUNDS * rate * roundNs / NS_PER_SECOND);
    }

    @Override
    public long bytesPerSecond() {
        return (long) rate;
    }

    @Override
    public int onSend(int bytes, long nowNs) {
        if (packetBytes == 0) {
            packetBytes = bytes;
            startNs = nowNs;
        }
        endRoundIfDue(nowNs);
        sentBytes += bytes;
        packets++;
        return 0;
    }

    @Override
    public void onFeedback(Feedback feedback) {
        isDelayed |= feedback.sampleNs() > 2 * roundNs;
        roundNs = Math.max(SHORTEST_ROUND_NS, feedback.roundTripNs());
        if (feedback.severity() > 0) {
            notifications++;
            isSevere |= feedback.severity() > 1;
            if (packets == 0 || isSevere) {
                endRoundIfDue(feedback.nowNs());
            }
        }
    }

    private void endRoundIfDue(long nowNs) {
        long lengthNs = nowNs - startNs;
        if (lengthNs < roundNs || Math.max(packets, notifications) < FEWEST_PACKETS) {
            return;
        }
        adjustRates(lengthNs);
        startNs = nowNs;
        sentBytes = 0;
        packets = 0;
        notifications = 0;
        isSevere = false;
        isDelayed = false;
    }

    private void adjustRates(long lengthNs) {
        packetBytes = packets == 0 ? packetBytes : (double) sentBytes / packets;
        double possible = Math.max(1, Math.min(packets, lengthNs / NOTIFICATION_NS));
        double alpha = isSevere ? 1 : Math.min(1, notifications / possible);
        double next = targetRate * (1 - TARGET_CUT * alpha);
        if (isSevere) {
            isStarting = false;
            // Each notification stands for a packet that got through, so the path can do that much.
            double provenRate = notifications * packetBytes * NS_PER_SECOND / lengthNs;
            next = Math.clamp(provenRate, targetRate * (1 - SEVERE_TARGET_CUT), next);
        }
        calmRounds = notifications > 0 ? 0 : calmRounds + 1;
        boolean wasRateTried = 2 * sentBytes * NS_PER_SECOND / lengthNs >= rate;
        if (wasRateTried && !isDelayed) {
            double steps = 1 + STEPS_PER_CALM_ROUND * Math.max(0, calmRounds - CALM_ROUNDS);
            double most = MOST_GROWTH * next;
            next += isStarting ? most : Math.min(most, steps * Math.sqrt(STEP_RATE * next));
        }
        targetRate = Math.max(LOWEST_RATE, next);
        rate = targetRate * (1 - RATE_CUT * alpha);
    }
}
