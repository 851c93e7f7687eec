package io.ubswitch.perf.soak;

import io.ubswitch.config.PortType;
import io.ubswitch.perf.soak.load.Check;
import io.ubswitch.perf.soak.load.News;
import io.ubswitch.perf.soak.load.Violation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.HdrHistogram.Histogram;

/** All that has happened in a soak. Times count from the start of the load. */
final class Tally {
    record Injection(long atNs, long lengthNs, String kind, String detail) {}

    record Finding(long atNs, int round, Violation violation) {}

    /** The work of one stretch of time. */
    record Stretch(long endNs, long operations, long p99Ns) {}

    private static final int MOST_FINDINGS = 100;
    private static final int MOST_STRETCHES = 300;
    private static final long LEAST_STRETCH_NS = 500_000_000;

    private final long stretchNs;
    private final Map<String, Long> operations = new TreeMap<>();
    private final Map<String, Long> failures = new TreeMap<>();
    private final Map<String, News.Failure> unjudged = new TreeMap<>();
    private final List<Injection> injections = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final List<Stretch> stretches = new ArrayList<>();
    private final Set<PortType> portTypes = EnumSet.noneOf(PortType.class);
    private final Histogram latencyUs = new Histogram(2);
    private final Histogram roundLatencyUs = new Histogram(2);
    private final Histogram stretchLatencyUs = new Histogram(2);
    private long stretchOperations;
    private long verifiedBytes;
    private long startNs;
    private int round;

    Tally(long durationNs) {
        stretchNs = Math.max(LEAST_STRETCH_NS, durationNs / MOST_STRETCHES);
    }

    synchronized int beginRound() {
        if (round == 0) {
            startNs = System.nanoTime();
        }
        roundLatencyUs.reset();
        return ++round;
    }

    synchronized int round() {
        return round;
    }

    synchronized long nowNs() {
        return round == 0 ? 0 : System.nanoTime() - startNs;
    }

    synchronized void add(String host, News.Done done) {
        while (nowNs() >= (stretches.size() + 1) * stretchNs) {
            stretches.add(
                    new Stretch(
                            (stretches.size() + 1) * stretchNs,
                            stretchOperations,
                            p99Ns(stretchLatencyUs)));
            stretchOperations = 0;
            stretchLatencyUs.reset();
        }
        done.operations().forEach((kind, count) -> operations.merge(kind, count, Long::sum));
        stretchOperations += sum(done.operations());
        verifiedBytes += done.verifiedBytes();
        List.of(latencyUs, roundLatencyUs, stretchLatencyUs)
                .forEach(each -> each.add(done.latencyUs()));
        for (News.Failure failure : done.failures()) {
            failures.merge(failure.syndrome(), failure.count(), Long::sum);
            unjudged.putIfAbsent(
                    host + " " + failure.syndrome() + " " + failure.isRtp(),
                    new News.Failure(
                            failure.isRtp(),
                            failure.syndrome(),
                            failure.count(),
                            host + ": " + failure.example()));
        }
    }

    /** An IP datagram has arrived as it was sent. */
    synchronized void addDatagram(int bytes) {
        operations.merge("ip_datagram", 1L, Long::sum);
        stretchOperations++;
        verifiedBytes += bytes;
    }

    /** A port of this type has carried frames. */
    synchronized void add(PortType type) {
        portTypes.add(type);
    }

    synchronized List<String> portTypes() {
        return portTypes.stream().map(PortType::label).toList();
    }

    synchronized void add(Violation violation) {
        if (findings.size() < MOST_FINDINGS) {
            findings.add(new Finding(nowNs(), round, violation));
        }
    }

    /** For another attempt to start. */
    synchronized void clearFindings() {
        findings.clear();
    }

    synchronized void add(Injection injection) {
        injections.add(injection);
    }

    /** Makes a violation of each kind of failure since the last call that has no excuse. */
    synchronized void judgeFailures(Predicate<News.Failure> isExplained) {
        unjudged.values().stream()
                .filter(isExplained.negate())
                .forEach(
                        failure ->
                                add(
                                        Check.FAILURES.violated(
                                                "%s failed with %s",
                                                failure.example(), failure.syndrome())));
        unjudged.clear();
    }

    synchronized long roundP99Ns() {
        return p99Ns(roundLatencyUs);
    }

    synchronized Histogram latencyUs() {
        return latencyUs.copy();
    }

    synchronized Map<String, Long> operations() {
        return new TreeMap<>(operations);
    }

    synchronized Map<String, Long> failures() {
        return new TreeMap<>(failures);
    }

    synchronized long verifiedBytes() {
        return verifiedBytes;
    }

    synchronized List<Injection> injections() {
        return List.copyOf(injections);
    }

    synchronized List<Finding> findings() {
        return List.copyOf(findings);
    }

    synchronized List<Stretch> stretches() {
        return List.copyOf(stretches);
    }

    static long sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    private static long p99Ns(Histogram micros) {
        return micros.getValueAtPercentile(99) * 1000;
    }
}
