package io.ubswitch.cli.top;

import java.util.Map;
import java.util.OptionalLong;

/**
 * A port's or a lane's traffic, per second, and its queue at the end of the interval.
 *
 * @param creditCells for a port, the least of its lanes
 * @param stalled the share of the time spent waiting for credit; for a port, its worst lane's
 */
record Rates(
        double rxFrames,
        double rxBytes,
        double txFrames,
        double txBytes,
        double marked,
        double dropped,
        long queuedBytes,
        OptionalLong creditCells,
        double stalled) {

    static double rounded(double value) {
        return Math.rint(value * 1000) / 1000;
    }

    Map<String, Object> addTo(Map<String, Object> json) {
        json.put("rx_frames_per_s", rounded(rxFrames));
        json.put("rx_bytes_per_s", rounded(rxBytes));
        json.put("tx_frames_per_s", rounded(txFrames));
        json.put("tx_bytes_per_s", rounded(txBytes));
        json.put("marked_frames_per_s", rounded(marked));
        json.put("dropped_frames_per_s", rounded(dropped));
        json.put("queued_bytes", queuedBytes);
        creditCells.ifPresent(cells -> json.put("credit_cells", cells));
        json.put("stalled", rounded(stalled));
        return json;
    }
}
