package io.ubswitch.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys of a port that make its {@link QueueConfig}. */
final class QueueKeys {
    static final List<String> KEYS =
            List.of(
                    "rate",
                    "queue-limit",
                    "priority",
                    "weights",
                    "mark-from",
                    "mark-all",
                    "mark-root-only");

    private static final int MAX_WEIGHT = 1000;
    private static final long MIN_RATE_BITS_PER_SECOND = 1_000;
    private static final long MAX_RATE_BITS_PER_SECOND = 10_000_000_000_000L;
    private static final int MIN_QUEUE_BYTES = 64 << 10;
    private static final int MAX_QUEUE_BYTES = 1 << 30;

    private QueueKeys() {}

    static QueueConfig read(Fields fields) {
        QueueConfig defaults =
                fields.value(
                                "queue-limit",
                                text -> QueueConfig.withLimit(size(text, MIN_QUEUE_BYTES)))
                        .orElse(QueueConfig.DEFAULT);
        Optional<Integer> from = fields.value("mark-from", text -> size(text, 0));
        Optional<Integer> all = fields.value("mark-all", text -> size(text, from.orElse(0)));
        // A threshold that is left out gives way to the one that is set.
        int markAll = all.orElse(Math.max(defaults.markAllBytes(), from.orElse(0)));
        int markFrom = from.orElse(Math.min(defaults.markFromBytes(), markAll));
        List<Integer> priority = fields.values("priority", Values::lane);
        return new QueueConfig(
                fields.value("rate", Values.unlessOff(QueueKeys::rate)).orElse(Optional.empty()),
                defaults.limitBytes(),
                priority,
                fields.pairs(
                        "weights",
                        text -> weightedLane(text, priority),
                        text -> Values.integer(text, 1, MAX_WEIGHT)),
                markFrom,
                markAll,
                fields.value("mark-root-only", Values::flag).orElse(false));
    }

    static void write(QueueConfig queues, Tree tree) {
        queues.rateBitsPerSecond().ifPresent(rate -> tree.put("rate", Quantity.RATE.format(rate)));
        putSize(QueueConfig.DEFAULT.limitBytes(), "queue-limit", queues.limitBytes(), tree);
        tree.putUnless(List.of(), "priority", queues.priority());
        tree.putUnless(Map.of(), "weights", queues.weights());
        QueueConfig usual = QueueConfig.withLimit(queues.limitBytes());
        putSize(usual.markFromBytes(), "mark-from", queues.markFromBytes(), tree);
        putSize(usual.markAllBytes(), "mark-all", queues.markAllBytes(), tree);
        tree.putUnless(false, "mark-root-only", queues.marksRootOnly());
    }

    private static void putSize(int usual, String key, int bytes, Tree tree) {
        tree.putUnless(usual, key, bytes, size -> Quantity.SIZE.format(size));
    }

    private static long rate(String text) {
        return Quantity.RATE.parse(text, MIN_RATE_BITS_PER_SECOND, MAX_RATE_BITS_PER_SECOND);
    }

    private static int size(String text, int minBytes) {
        return (int) Quantity.SIZE.parse(text, minBytes, MAX_QUEUE_BYTES);
    }

    private static int weightedLane(String text, List<Integer> priority) {
        int lane = Values.lane(text);
        if (priority.contains(lane)) {
            throw new InvalidValueException(
                    text, "is also under 'priority', where weights do not count; remove one");
        }
        return lane;
    }
}
