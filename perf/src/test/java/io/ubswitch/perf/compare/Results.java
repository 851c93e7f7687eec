package io.ubswitch.perf.compare;

import java.util.List;
import java.util.Map;

/** Made-up results. */
final class Results {
    private Results() {}

    static RowResult of(String row, Map<Entrant, String> absences, Round... rounds) {
        return new RowResult(
                Rows.named(row).orElseThrow(),
                "CPUs 0,1 of a test",
                0.5,
                Map.of(),
                absences,
                false,
                List.of(rounds));
    }

    static RowResult of(String row, Round... rounds) {
        return of(row, Map.of(), rounds);
    }

    /** A calm round that counts. */
    static Round round(Metric metric, double ours, Entrant peer, double theirs) {
        return new Round(
                Map.of(Entrant.UBSWITCH, sample(metric, ours), peer, sample(metric, theirs)),
                0,
                true);
    }

    static Sample sample(Metric metric, double value) {
        return new Sample(Map.of(metric, value));
    }

    /** The switch at 0.9 of udprelay, and at 0.75 of the own relay. */
    static RowResult besideBothRelays() {
        return of(
                "gso-1400",
                new Round(
                        Map.of(
                                Entrant.UBSWITCH, forwarded(2.7e6, 350),
                                Entrant.UDPRELAY, forwarded(3e6, 290),
                                Entrant.OWN_RELAY, forwarded(3.6e6, 270)),
                        0.01,
                        true));
    }

    private static Sample forwarded(double rate, double cpuNs) {
        return new Sample(Map.of(Metric.RATE, rate, Metric.CPU, cpuNs, Metric.LOST, 0.0));
    }
}
