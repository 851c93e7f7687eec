package io.ubswitch.daemon.status;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.meter.LaneCounter;
import io.ubswitch.forwarding.meter.LaneMeter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * One virtual lane of a port at one moment.
 *
 * @param drops what the lane's queue dropped, by reason label
 * @param stalledNs the time for which its frames have waited for credit
 * @param creditCells what it may still send; absent on a port without flow control
 */
public record LaneStatus(
        int vl,
        long rxFrames,
        long rxBytes,
        long txFrames,
        long txBytes,
        long markedFrames,
        Map<String, Long> drops,
        long stalledNs,
        long queuedBytes,
        OptionalLong creditCells) {
    private static final String CREDIT = "credit_cells";

    /** Lane 0, and each other lane that has had a frame. */
    public static List<LaneStatus> allOf(LaneMeter meter) {
        List<LaneStatus> all = new ArrayList<>();
        for (int lanes = meter.usedLanes(); lanes != 0; lanes &= lanes - 1) {
            all.add(of(meter, Integer.numberOfTrailingZeros(lanes)));
        }
        return all;
    }

    private static LaneStatus of(LaneMeter meter, int vl) {
        Map<String, Long> drops = new LinkedHashMap<>();
        drops.put(DropReason.QUEUE_FULL.label(), meter.get(vl, LaneCounter.QUEUE_FULL_DROPS));
        drops.put(DropReason.QUEUE_TIMEOUT.label(), meter.get(vl, LaneCounter.QUEUE_TIMEOUT_DROPS));
        long credit = meter.get(vl, LaneCounter.CREDIT_CELLS);
        return new LaneStatus(
                vl,
                meter.get(vl, LaneCounter.RX_FRAMES),
                meter.get(vl, LaneCounter.RX_BYTES),
                meter.get(vl, LaneCounter.TX_FRAMES),
                meter.get(vl, LaneCounter.TX_BYTES),
                meter.get(vl, LaneCounter.MARKED_FRAMES),
                drops,
                meter.get(vl, LaneCounter.STALLED_NS),
                meter.get(vl, LaneCounter.QUEUED_BYTES),
                credit == LaneMeter.NO_CREDITS ? OptionalLong.empty() : OptionalLong.of(credit));
    }

    public static LaneStatus fromJson(JsonObject json) {
        return new LaneStatus(
                json.number("vl", 0, Integer.MAX_VALUE),
                json.number("rx_frames"),
                json.number("rx_bytes"),
                json.number("tx_frames"),
                json.number("tx_bytes"),
                json.number("marked_frames"),
                json.numbers("dropped_frames"),
                json.number("stalled_ns"),
                json.number("queued_bytes"),
                json.has(CREDIT) ? OptionalLong.of(json.number(CREDIT)) : OptionalLong.empty());
    }

    public long droppedFrames() {
        return drops.values().stream().mapToLong(Long::longValue).sum();
    }

    public Map<String, Object> toJson() {
        Map<String, Object> json =
                Json.object(
                        "vl", vl,
                        "rx_frames", rxFrames,
                        "rx_bytes", rxBytes,
                        "tx_frames", txFrames,
                        "tx_bytes", txBytes,
                        "marked_frames", markedFrames,
                        "dropped_frames", drops,
                        "stalled_ns", stalledNs,
                        "queued_bytes", queuedBytes);
        creditCells.ifPresent(cells -> json.put(CREDIT, cells));
        return json;
    }
}
