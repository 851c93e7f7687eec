package io.ubswitch.cli.top;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.status.PipelineStatus;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.daemon.status.Stats;
import io.ubswitch.forwarding.meter.TransitMeter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * What a switch did between two readings of its counters.
 *
 * @param loads for each forwarding thread, the share of the time that it worked
 * @param transitFrames the frames sent, in the buckets of {@link TransitMeter#boundsNs}
 */
public record Sample(
        Instant time,
        double seconds,
        List<Double> loads,
        long longestCycleNs,
        List<Long> transitFrames,
        List<Port> ports) {
    /** Stands for a time beyond the histogram's last bound. */
    static final long BEYOND = Long.MAX_VALUE;

    record Port(String name, String state, Rates rates, double resent, Map<Integer, Rates> lanes) {
        Map<String, Object> toJson() {
            Map<String, Object> json = Json.object("name", name, "state", state);
            rates.addTo(json);
            json.put("retransmits_per_s", Rates.rounded(resent));
            json.put(
                    "lanes",
                    lanes.entrySet().stream()
                            .map(lane -> lane.getValue().addTo(Json.object("vl", lane.getKey())))
                            .toList());
            return json;
        }
    }

    /** The interval is the daemon's own, so a reply that comes late distorts no rate. */
    public static Sample between(Stats before, Stats now, Instant time) {
        List<PipelineStatus> old = before.pipelines();
        List<PipelineStatus> threads = now.pipelines();
        double ns = (double) Math.max(1, threads.getFirst().uptimeNs() - old.getFirst().uptimeNs());
        List<Long> oldTransit = PipelineStatus.transitFramesOf(old);
        List<Long> transit = PipelineStatus.transitFramesOf(threads);
        Map<String, PortStatus> oldPorts = new HashMap<>();
        before.ports().forEach(port -> oldPorts.put(port.name(), port));
        var interval = new Interval(ns / 1e9);
        return new Sample(
                time.truncatedTo(ChronoUnit.MILLIS),
                interval.seconds(),
                IntStream.range(0, threads.size())
                        .mapToObj(
                                i ->
                                        interval.share(
                                                old.get(i), threads.get(i), PipelineStatus::busyNs))
                        .toList(),
                threads.stream().mapToLong(PipelineStatus::longestCycleNs).max().orElse(0),
                IntStream.range(0, transit.size())
                        .mapToObj(i -> transit.get(i) - oldTransit.get(i))
                        .toList(),
                now.ports().stream()
                        .map(port -> interval.port(oldPorts.get(port.name()), port))
                        .toList());
    }

    /** The time within which this share of the frames left; absent if none did. */
    OptionalLong transitNs(double share) {
        long frames = transitFrames.stream().mapToLong(Long::longValue).sum();
        List<Long> bounds = TransitMeter.boundsNs();
        long seen = 0;
        for (int bucket = 0; frames > 0 && bucket < bounds.size(); bucket++) {
            seen += transitFrames.get(bucket);
            if ((double) seen >= share * (double) frames) {
                return OptionalLong.of(bounds.get(bucket));
            }
        }
        return frames == 0 ? OptionalLong.empty() : OptionalLong.of(BEYOND);
    }

    public Map<String, Object> toJson() {
        return Json.object(
                "time", time.toString(),
                "interval_s", Rates.rounded(seconds),
                "loads", loads.stream().map(Rates::rounded).toList(),
                "longest_cycle_ns", longestCycleNs,
                "transit_frames", transitFrames,
                "ports", ports.stream().map(Port::toJson).toList());
    }
}
