package io.ubswitch.daemon.metrics;

import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Things of one kind, such as ports, each with its labels. A metric has a sample for each. */
public final class Series<T> {
    private record Row<T>(List<String> labels, T item) {}

    private final List<String> labelNames;
    private final List<Row<T>> rows;

    private Series(List<String> labelNames, List<Row<T>> rows) {
        this.labelNames = labelNames;
        this.rows = rows;
    }

    /** One thing, without labels. */
    public static <T> Series<T> of(T item) {
        return new Series<>(List.of(), List.of(new Row<>(List.of(), item)));
    }

    public static <T> Series<T> of(List<T> items, String label, Function<T, String> name) {
        return of(items).parts(all -> all, label, name);
    }

    /** The parts of each thing, which one more label tells apart. */
    public <P> Series<P> parts(
            Function<T, ? extends Iterable<P>> parts, String label, Function<P, String> name) {
        List<Row<P>> all = new ArrayList<>();
        for (Row<T> row : rows) {
            for (P part : parts.apply(row.item())) {
                all.add(new Row<>(plus(row.labels(), name.apply(part)), part));
            }
        }
        return new Series<>(plus(labelNames, label), all);
    }

    public MetricFamilySamples counter(String name, String help, ToDoubleFunction<T> value) {
        return new MetricFamilySamples(name, Collector.Type.COUNTER, help, samples(name, value));
    }

    public MetricFamilySamples gauge(String name, String help, ToDoubleFunction<T> value) {
        return new MetricFamilySamples(name, Collector.Type.GAUGE, help, samples(name, value));
    }

    /** A counter with one more label, whose values are the keys of a map. */
    public MetricFamilySamples counterBy(
            String label, String name, String help, Function<T, Map<String, Long>> counts) {
        return parts(item -> counts.apply(item).entrySet(), label, Map.Entry::getKey)
                .counter(name, help, entry -> entry.getValue().doubleValue());
    }

    /** A value that is NaN has no sample. */
    List<Sample> samples(String name, ToDoubleFunction<T> value) {
        List<Sample> samples = new ArrayList<>(rows.size());
        for (Row<T> row : rows) {
            double number = value.applyAsDouble(row.item());
            if (!Double.isNaN(number)) {
                samples.add(new Sample(name, labelNames, row.labels(), number));
            }
        }
        return samples;
    }

    private static List<String> plus(List<String> first, String last) {
        List<String> all = new ArrayList<>(first.size() + 1);
        all.addAll(first);
        all.add(last);
        return all;
    }
}
