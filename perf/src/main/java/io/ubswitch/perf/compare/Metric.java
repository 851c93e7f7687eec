package io.ubswitch.perf.compare;

/** Something that a round measures. */
enum Metric {
    RATE("per_s", "", 1e6, "M/s"),
    BANDWIDTH("gbit_per_s", "", 1, "Gb/s"),
    MEDIAN("p50_us", "median", 1, "us"),
    MEAN("mean_us", "mean", 1, "us"),
    TAIL("p999_us", "p99.9", 1, "us"),
    CPU("cpu_ns_per_frame", "", 1, "ns"),
    HELD_BACK("held_back", "", 1, "of the time"),
    LOST("lost", "", 1, "frames");

    private final String key;
    private final String statistic;
    private final double perUnit;
    private final String unit;

    Metric(String key, String statistic, double perUnit, String unit) {
        this.key = key;
        this.statistic = statistic;
        this.perUnit = perUnit;
        this.unit = unit;
    }

    /** Its name in JSON. */
    String key() {
        return key;
    }

    boolean isBetterHigh() {
        return this == RATE || this == BANDWIDTH;
    }

    /** The text, followed by which latency this is, if it is one. */
    String qualify(String text) {
        return statistic.isEmpty() ? text : text + ", " + statistic;
    }

    String format(double value) {
        return Spread.digits(value / perUnit) + " " + unit;
    }
}
