package io.ubswitch.perf.forward;

/** When each frame of a paced run is due. Nothing that happens during the run changes it. */
final class Timetable {
    private final long startNs;
    private final int burst;
    private final double burstIntervalNs;
    private final long frames;

    Timetable(Load load, long startNs, long durationNs) {
        this.startNs = startNs;
        // With a burst every second at least, a longer silence means that the switch is dead.
        burst = (int) Math.min(load.burst(), load.framesPerSecond());
        burstIntervalNs = 1e9 * burst / load.framesPerSecond();
        frames = Math.max(1, Math.round(durationNs / 1e9 * load.framesPerSecond()));
    }

    long frames() {
        return frames;
    }

    long dueNs(long frame) {
        long burstNumber = frame / burst;
        return startNs + (long) Math.ceil(burstNumber * burstIntervalNs);
    }

    /** How many frames have become due. */
    long dueBy(long nowNs) {
        return Math.min(frames, ((long) ((nowNs - startNs) / burstIntervalNs) + 1) * burst);
    }
}
