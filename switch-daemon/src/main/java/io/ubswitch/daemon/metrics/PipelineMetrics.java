package io.ubswitch.daemon.metrics;

import static io.prometheus.client.Collector.NANOSECONDS_PER_SECOND;

import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import io.ubswitch.daemon.status.PipelineStatus;
import io.ubswitch.forwarding.meter.TransitMeter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The forwarding threads' load, and the time that frames spend in the switch. */
final class PipelineMetrics {
    private static final String TRANSIT = "ubswitch_transit_seconds";
    private static final List<String> BOUNDS =
            Stream.concat(
                            TransitMeter.boundsNs().stream().map(PipelineMetrics::seconds),
                            Stream.of("+Inf"))
                    .toList();

    private PipelineMetrics() {}

    static List<MetricFamilySamples> of(List<PipelineStatus> all) {
        Series<Integer> threads =
                Series.of(
                        IntStream.range(0, all.size()).boxed().toList(), "thread", String::valueOf);
        return List.of(
                threads.counter(
                        "ubswitch_pipeline_busy_seconds_total",
                        "Time that a forwarding thread spent on work; its rate is the load.",
                        thread -> (double) all.get(thread).busyNs() / NANOSECONDS_PER_SECOND),
                threads.counter(
                        "ubswitch_pipeline_cycles_total",
                        "Duty cycles in which it had work.",
                        thread -> (double) all.get(thread).busyCycles()),
                threads.gauge(
                        "ubswitch_pipeline_longest_cycle_seconds",
                        "Its longest duty cycle of the last minute.",
                        thread ->
                                (double) all.get(thread).longestCycleNs() / NANOSECONDS_PER_SECOND),
                transit(all));
    }

    private static MetricFamilySamples transit(List<PipelineStatus> all) {
        List<Long> buckets = PipelineStatus.transitFramesOf(all);
        List<Sample> samples = new ArrayList<>();
        double frames = 0;
        for (int i = 0; i < buckets.size(); i++) {
            frames += buckets.get(i).doubleValue();
            samples.add(
                    new Sample(TRANSIT + "_bucket", List.of("le"), List.of(BOUNDS.get(i)), frames));
        }
        double totalUs = all.stream().mapToDouble(one -> (double) one.transitUs()).sum();
        samples.add(new Sample(TRANSIT + "_count", List.of(), List.of(), frames));
        samples.add(new Sample(TRANSIT + "_sum", List.of(), List.of(), totalUs / 1e6));
        return new MetricFamilySamples(
                TRANSIT,
                Collector.Type.HISTOGRAM,
                "Time that sent frames spent in the switch.",
                samples);
    }

    private static String seconds(long ns) {
        return BigDecimal.valueOf(ns, 9).stripTrailingZeros().toPlainString();
    }
}
