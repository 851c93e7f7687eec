package io.ubswitch.perf.transfer;

import io.ubswitch.perf.cli.WarmUp;
import java.util.List;

/** The sizes to measure, and the limits of each {@link Round}. */
record Schedule(List<Long> sizes, WarmUp warmUp, long iterations, long durationNs) {}
