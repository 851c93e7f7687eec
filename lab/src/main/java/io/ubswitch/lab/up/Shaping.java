package io.ubswitch.lab.up;

import io.ubswitch.config.Quantity;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.lab.live.LiveLimits;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a switch's end of a link does to the datagrams that it sends, as a port's config keys. */
record Shaping(long bitsPerSecond, long delayNs, boolean isCut) {
    static final long UNPACED = 0;

    /** As the plan has it. */
    static Shaping of(Wiring.End end) {
        return new Shaping(paced(end.bitsPerSecond()), end.delayNs(), false);
    }

    static long paced(long plannedRate) {
        return plannedRate > LiveLimits.TOP_RATE ? UNPACED : plannedRate;
    }

    Shaping cut() {
        return new Shaping(bitsPerSecond, delayNs, true);
    }

    Shaping at(long rate) {
        return new Shaping(rate, delayNs, isCut);
    }

    String rate() {
        return bitsPerSecond == UNPACED ? "off" : Quantity.RATE.format(bitsPerSecond);
    }

    Map<String, String> faults() {
        return Map.of(
                "layer", "datagram",
                "loss", isCut ? "100%" : "0",
                "delay", delayNs == 0 ? "0" : Quantity.DURATION.format(delayNs));
    }

    Edit editOf(String port) {
        String faults =
                faults().entrySet().stream()
                        .map(fault -> fault.getKey() + ":" + fault.getValue())
                        .collect(Collectors.joining(","));
        return new Edit.SetPort(port, Map.of("rate", rate(), "faults", faults), List.of(), false);
    }
}
