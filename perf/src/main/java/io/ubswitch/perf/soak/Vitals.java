package io.ubswitch.perf.soak;

import io.ubswitch.lab.report.Units;
import io.ubswitch.perf.soak.load.Check;
import io.ubswitch.perf.soak.load.News;
import io.ubswitch.perf.soak.load.Violation;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The series of all processes. */
final class Vitals {
    private final Map<String, Series> series = new LinkedHashMap<>();

    void add(String process, Gauge gauge, long atNs, int life, long value) {
        series.computeIfAbsent(
                        process + " " + gauge, _ -> new Series(process, gauge, new ArrayList<>()))
                .samples()
                .add(new Series.Sample(atNs, life, value));
    }

    /** Every member has just told its heap. */
    void sample(Testbed testbed, long atNs) throws IOException {
        for (Member member : testbed.members()) {
            Path proc = Path.of("/proc", Long.toString(member.child().pid()));
            List<String> status = Files.readAllLines(proc.resolve("status"));
            News.Heap heap = member.heap().orElseThrow();
            Map<Gauge, Long> values = new EnumMap<>(Gauge.class);
            values.put(Gauge.HEAP, heap.liveBytes());
            values.put(Gauge.NATIVE, nativeBytes(member.child().pid(), heap));
            try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
                values.put(Gauge.DESCRIPTORS, descriptors.count());
            }
            values.put(Gauge.THREADS, field(status, "Threads:"));
            long diskBytes = Files.size(member.child().errorFile());
            for (Switch daemon : testbed.switches()) {
                if (daemon.member() == member) {
                    long recorded = bytesUnder(daemon.stateDir().resolve("recorder").toFile());
                    values.put(Gauge.RECORDER, recorded);
                    diskBytes += bytesUnder(daemon.stateDir().toFile()) - recorded;
                }
            }
            values.put(Gauge.DISK, diskBytes);
            values.forEach((gauge, value) -> add(member.name(), gauge, atNs, member.life(), value));
        }
    }

    /**
     * What is resident outside the heap. ZGC's heap is a file in shared memory, of which less may
     * be resident than is committed. Any other is anonymous, and has been touched in full.
     */
    static long nativeBytes(long pid, News.Heap heap) throws IOException {
        Path proc = Path.of("/proc", Long.toString(pid));
        long heapFileKib = 0;
        boolean isHeapFile = false;
        for (String line : Files.readAllLines(proc.resolve("smaps"), StandardCharsets.ISO_8859_1)) {
            if (line.contains("/memfd:java_heap")) {
                isHeapFile = true;
            } else if (isHeapFile && line.startsWith("Rss:")) {
                heapFileKib += field(List.of(line), "Rss:");
                isHeapFile = false;
            }
        }
        List<String> status = Files.readAllLines(proc.resolve("status"));
        long residentKib = field(status, "RssAnon:") + field(status, "RssShmem:");
        return (residentKib << 10) - (heapFileKib > 0 ? heapFileKib << 10 : heap.committedBytes());
    }

    List<Series> all() {
        return series.values().stream().sorted(Comparator.comparing(Series::gauge)).toList();
    }

    /** The worst of all series. */
    Series.Verdict verdict() {
        return series.values().stream()
                .map(each -> each.trend().verdict())
                .max(Comparator.naturalOrder())
                .orElse(Series.Verdict.TOO_SHORT);
    }

    List<Violation> violations() {
        List<Violation> found = new ArrayList<>();
        for (Series each : all()) {
            Series.Trend trend = each.trend();
            if (trend.verdict() == Series.Verdict.GROWS) {
                Units units = each.gauge().units;
                found.add(
                        Check.GROWTH.violated(
                                "%s of %s grew from %s to %s",
                                each.gauge().label(),
                                each.process(),
                                units.of((double) trend.from()),
                                units.of((double) trend.to())));
            }
        }
        return found;
    }

    private static long field(List<String> status, String key) throws IOException {
        for (String line : status) {
            if (line.startsWith(key)) {
                return Long.parseLong(line.replaceAll("\\D", ""));
            }
        }
        throw new IOException("a process's status has no " + key);
    }

    /** A file that goes meanwhile counts as empty. */
    private static long bytesUnder(File file) {
        File[] entries = file.listFiles();
        return entries == null
                ? file.length()
                : Stream.of(entries).mapToLong(Vitals::bytesUnder).sum();
    }
}
