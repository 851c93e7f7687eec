package io.ubswitch.daemon.metrics;

import static io.prometheus.client.Collector.NANOSECONDS_PER_SECOND;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.ubswitch.daemon.status.LaneStatus;
import io.ubswitch.daemon.status.PortStatus;
import java.util.List;
import java.util.function.Supplier;

/** The metrics of each port's lanes. Lanes that never had a frame have none, but for lane 0. */
final class LaneMetrics {
    private LaneMetrics() {}

    static List<Supplier<MetricFamilySamples>> of(Series<PortStatus> ports) {
        Series<LaneStatus> lanes =
                ports.parts(PortStatus::lanes, "vl", lane -> Integer.toString(lane.vl()));
        return List.of(
                () ->
                        lanes.counter(
                                "ubswitch_lane_rx_frames_total",
                                "Frames received.",
                                LaneStatus::rxFrames),
                () ->
                        lanes.counter(
                                "ubswitch_lane_rx_bytes_total",
                                "Bytes of frames received.",
                                LaneStatus::rxBytes),
                () ->
                        lanes.counter(
                                "ubswitch_lane_tx_frames_total",
                                "Frames sent.",
                                LaneStatus::txFrames),
                () ->
                        lanes.counter(
                                "ubswitch_lane_tx_bytes_total",
                                "Bytes of frames sent.",
                                LaneStatus::txBytes),
                () ->
                        lanes.counter(
                                "ubswitch_lane_marked_frames_total",
                                "Frames marked for congestion.",
                                LaneStatus::markedFrames),
                () ->
                        lanes.counterBy(
                                "reason",
                                "ubswitch_lane_dropped_frames_total",
                                "Frames that the lane's queue dropped.",
                                LaneStatus::drops),
                () ->
                        lanes.gauge(
                                "ubswitch_lane_queued_bytes",
                                "Bytes that wait in the queue.",
                                LaneStatus::queuedBytes),
                () ->
                        lanes.gauge(
                                "ubswitch_lane_credit_cells",
                                "Credit that the peer has granted and that is not spent.",
                                lane ->
                                        lane.creditCells().isPresent()
                                                ? (double) lane.creditCells().getAsLong()
                                                : Double.NaN),
                () ->
                        lanes.counter(
                                "ubswitch_lane_stalled_seconds_total",
                                "Time for which frames waited for credit.",
                                lane -> (double) lane.stalledNs() / NANOSECONDS_PER_SECOND));
    }
}
