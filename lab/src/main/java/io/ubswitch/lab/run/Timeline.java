package io.ubswitch.lab.run;

import io.ubswitch.lab.run.Result.Sample;
import java.util.ArrayList;
import java.util.List;

/**
 * Samples of a run of any length. When there are too many, pairs merge and the interval doubles.
 */
public final class Timeline {
    public static final int MAX_SAMPLES = 256;

    private final List<Sample> samples = new ArrayList<>();
    private long intervalNs;
    private long bytesBefore;
    private long marksBefore;

    public Timeline(long firstIntervalNs) {
        intervalNs = firstIntervalNs;
    }

    /** When {@link #add} should be called next. */
    public long dueNs() {
        return (samples.isEmpty() ? 0 : samples.getLast().endNs()) + intervalNs;
    }

    /** The bytes and the marks are running totals. */
    public void add(long nowNs, long bytes, long queuedBytes, long deepestQueueBytes, long marks) {
        var sample =
                new Sample(
                        nowNs,
                        bytes - bytesBefore,
                        queuedBytes,
                        deepestQueueBytes,
                        marks - marksBefore);
        bytesBefore = bytes;
        marksBefore = marks;
        boolean takesNoTime = !samples.isEmpty() && samples.getLast().endNs() == nowNs;
        samples.add(takesNoTime ? merge(samples.removeLast(), sample) : sample);
        if (samples.size() == MAX_SAMPLES) {
            for (int i = 0; i < MAX_SAMPLES / 2; i++) {
                samples.set(i, merge(samples.get(2 * i), samples.get(2 * i + 1)));
            }
            samples.subList(MAX_SAMPLES / 2, MAX_SAMPLES).clear();
            intervalNs *= 2;
        }
    }

    public List<Sample> samples() {
        return List.copyOf(samples);
    }

    private static Sample merge(Sample first, Sample second) {
        return new Sample(
                second.endNs(),
                first.bytes() + second.bytes(),
                Math.max(first.queuedBytes(), second.queuedBytes()),
                Math.max(first.deepestQueueBytes(), second.deepestQueueBytes()),
                first.marks() + second.marks());
    }
}
