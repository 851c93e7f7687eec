package io.ubswitch.lab.plan;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Quantity;
import io.ubswitch.config.Values;
import io.ubswitch.fabric.topology.Topology;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The numbers of a lab as people type them, each within its limits. */
public final class Amounts {
    public static final int MAX_NODES = Topology.MAX_NODES;
    public static final int MAX_PORTS = Topology.MAX_PORTS;
    public static final int MAX_CABLES = 500_000;

    /** Enough for an all-reduce among 1,024 hosts. */
    public static final int MAX_TASKS = 1 << 21;

    private static final long SECOND_NS = 1_000_000_000;

    private Amounts() {}

    public static long rate(String text) {
        return Quantity.RATE.parse(text, 1_000, 100_000_000_000_000L);
    }

    /** That of a link, a node or a packet. */
    public static long delay(String text) {
        return duration(text, 10 * SECOND_NS);
    }

    /** A wait before a task or an event. */
    public static long time(String text) {
        return duration(text, 3600 * SECOND_NS);
    }

    public static long size(String text) {
        return Quantity.SIZE.parse(text, 0, 1L << 40);
    }

    public static int count(String text) {
        return Values.integer(text, 0, Integer.MAX_VALUE);
    }

    /** From 0 to 1. The percent sign may be left out. */
    public static double percent(String text) {
        String number = text.replace("%", "").strip().replace(',', '.');
        if (!number.matches("\\d{1,3}(\\.\\d{0,20})?|\\.\\d{1,20}")
                || Double.parseDouble(number) > 100) {
            throw new InvalidValueException(text, "is not a share; use 0% to 100%");
        }
        return Double.parseDouble(number) / 100;
    }

    /** The constant whose {@link #label} this is, in any letter case. */
    public static <E extends Enum<E>> E choice(String text, Class<E> type) {
        String[] labels =
                Arrays.stream(type.getEnumConstants()).map(Amounts::label).toArray(String[]::new);
        String label = Values.choice(text.replace('_', '-'), labels);
        return type.getEnumConstants()[List.of(labels).indexOf(label)];
    }

    /** As in {@code go-back-n}. */
    public static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static long duration(String text, long mostNs) {
        return text.equals("0") ? 0 : Quantity.DURATION.parse(text, 0, mostNs);
    }
}
