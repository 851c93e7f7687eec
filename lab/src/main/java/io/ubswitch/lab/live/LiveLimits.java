package io.ubswitch.lab.live;

import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.report.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** The rates and times that a machine can keep in real time. */
public final class LiveLimits {
    /** A faster link goes as fast as it can. */
    public static final long TOP_RATE = 1_000_000_000;

    /** A shorter delay is lost in the time that a thread takes to wake. */
    private static final long LEAST_DELAY_NS = 100_000;

    /** With a shorter one, the scheduler's pauses would pass for losses. */
    private static final long LEAST_RETRY_TIMEOUT_NS = 16_000_000;

    private LiveLimits() {}

    /** The plan without the times that are too short. It lists them, and the rates, as ignored. */
    public static Plan applyTo(Plan plan) {
        List<String> ignored = new ArrayList<>(plan.ignored());
        LongStream rates =
                LongStream.concat(
                        plan.cables().stream().mapToLong(Cable::bitsPerSecond),
                        plan.events().stream().mapToLong(LinkEvent::bitsPerSecond));
        note("link rate", rates.filter(rate -> rate > TOP_RATE), Units.RATE, ignored);
        LongPredicate isLost = ns -> ns != keptDelay(ns);
        note(
                "link delay",
                plan.cables().stream().mapToLong(Cable::delayNs).filter(isLost),
                Units.TIME,
                ignored);
        note(
                "forwarding delay",
                plan.nodes().stream().mapToLong(Node::forwardDelayNs).filter(isLost),
                Units.TIME,
                ignored);
        Settings settings = plan.settings();
        long retryNs = settings.get(Settings.RETRY_TIMEOUT);
        if (retryNs != Settings.AUTOMATIC && retryNs < LEAST_RETRY_TIMEOUT_NS) {
            note(Settings.RETRY_TIMEOUT.name(), LongStream.of(retryNs), Units.TIME, ignored);
            settings = settings.with(Settings.RETRY_TIMEOUT, Settings.AUTOMATIC);
        }
        return new Plan(
                plan.name(),
                plan.nodes().stream().map(LiveLimits::kept).toList(),
                plan.cables().stream().map(LiveLimits::kept).toList(),
                plan.routes(),
                settings,
                plan.events(),
                plan.faults(),
                plan.tasks(),
                ignored);
    }

    private static Node kept(Node node) {
        return new Node(node.name(), node.isHost(), keptDelay(node.forwardDelayNs()));
    }

    private static Cable kept(Cable cable) {
        return new Cable(
                cable.one(), cable.other(), cable.bitsPerSecond(), keptDelay(cable.delayNs()));
    }

    private static long keptDelay(long ns) {
        return ns < LEAST_DELAY_NS ? 0 : ns;
    }

    private static void note(String what, LongStream values, Units units, List<String> ignored) {
        LongSummaryStatistics range = values.summaryStatistics();
        if (range.getCount() > 0) {
            String least = units.of((double) range.getMin());
            String most = units.of((double) range.getMax());
            ignored.add(what + " " + (least.equals(most) ? least : least + " to " + most));
        }
    }
}
