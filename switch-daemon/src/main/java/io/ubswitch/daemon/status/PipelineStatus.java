package io.ubswitch.daemon.status;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.forwarding.meter.CycleMeter;
import io.ubswitch.forwarding.meter.TransitMeter;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One forwarding thread at one moment.
 *
 * @param uptimeNs by a clock that never steps
 * @param longestCycleNs that of the last minute
 * @param transitFrames the frames that it sent, by their time in the switch, in the buckets of
 *     {@link TransitMeter#boundsNs}
 * @param transitUs the sum of those times
 */
public record PipelineStatus(
        long uptimeNs,
        long busyNs,
        long busyCycles,
        long longestCycleNs,
        List<Long> transitFrames,
        long transitUs) {

    public static PipelineStatus of(CycleMeter load, TransitMeter transit, long nowNs) {
        return new PipelineStatus(
                nowNs,
                load.busyNs(),
                load.busyCycles(),
                load.longestCycleNs(nowNs),
                transit.buckets(),
                (long) (transit.totalNs() / 1000));
    }

    /** The buckets of the whole switch. */
    public static List<Long> transitFramesOf(List<PipelineStatus> all) {
        return IntStream.rangeClosed(0, TransitMeter.boundsNs().size())
                .mapToObj(i -> all.stream().mapToLong(one -> one.transitFrames.get(i)).sum())
                .toList();
    }

    public static PipelineStatus fromJson(JsonObject json) {
        List<Long> buckets = json.numberList("transit_frames");
        if (buckets.size() != TransitMeter.boundsNs().size() + 1) {
            throw new Json.MalformedException("'transit_frames' has other buckets");
        }
        return new PipelineStatus(
                json.number("uptime_ns"),
                json.number("busy_ns"),
                json.number("busy_cycles"),
                json.number("longest_cycle_ns"),
                buckets,
                json.number("transit_us"));
    }

    public Map<String, Object> toJson() {
        return Json.object(
                "uptime_ns", uptimeNs,
                "busy_ns", busyNs,
                "busy_cycles", busyCycles,
                "longest_cycle_ns", longestCycleNs,
                "transit_frames", transitFrames,
                "transit_us", transitUs);
    }
}
