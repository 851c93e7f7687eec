package io.ubswitch.cli.top;

import io.ubswitch.daemon.status.LaneStatus;
import io.ubswitch.daemon.status.PortStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Turns two readings into rates. What is new, or was made anew, has counted from zero. */
record Interval(double seconds) {
    Sample.Port port(@Nullable PortStatus old, PortStatus now) {
        Map<Integer, LaneStatus> oldLanes = new HashMap<>();
        if (old != null) {
            old.lanes().forEach(lane -> oldLanes.put(lane.vl(), lane));
        }
        Map<Integer, Rates> lanes = new TreeMap<>();
        now.lanes().forEach(lane -> lanes.put(lane.vl(), lane(oldLanes.get(lane.vl()), lane)));
        var rates =
                new Rates(
                        rate(old, now, PortStatus::rxFrames),
                        rate(old, now, PortStatus::rxBytes),
                        rate(old, now, PortStatus::txFrames),
                        rate(old, now, PortStatus::txBytes),
                        rate(old, now, PortStatus::markedFrames),
                        rate(old, now, PortStatus::droppedFrames),
                        now.queuedBytes(),
                        now.lanes().stream()
                                .flatMapToLong(lane -> lane.creditCells().stream())
                                .min(),
                        lanes.values().stream().mapToDouble(Rates::stalled).max().orElse(0));
        return new Sample.Port(
                now.name(), now.state(), rates, rate(old, now, PortStatus::retransmits), lanes);
    }

    /** A time is counted in steps, so a little of one interval can fall into the next. */
    <T> double share(@Nullable T old, T now, ToLongFunction<T> countedNs) {
        return Math.min(1, rate(old, now, countedNs) / 1e9);
    }

    private Rates lane(@Nullable LaneStatus old, LaneStatus now) {
        return new Rates(
                rate(old, now, LaneStatus::rxFrames),
                rate(old, now, LaneStatus::rxBytes),
                rate(old, now, LaneStatus::txFrames),
                rate(old, now, LaneStatus::txBytes),
                rate(old, now, LaneStatus::markedFrames),
                rate(old, now, LaneStatus::droppedFrames),
                now.queuedBytes(),
                now.creditCells(),
                share(old, now, LaneStatus::stalledNs));
    }

    private <T> double rate(@Nullable T old, T now, ToLongFunction<T> counter) {
        long first = old == null ? 0 : counter.applyAsLong(old);
        long last = counter.applyAsLong(now);
        return (double) (last >= first ? last - first : last) / seconds;
    }
}
