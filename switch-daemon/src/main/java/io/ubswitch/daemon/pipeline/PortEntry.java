package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.PortConfig;
import io.ubswitch.daemon.status.LaneStatus;
import io.ubswitch.daemon.status.LinkStatus;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.fault.FaultKind;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.link.Counters;
import io.ubswitch.link.LinkCounter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A port of the running switch: as it is configured, and as it forwards.
 *
 * @param open null for a port that is disabled, or that waits for its address
 */
record PortEntry(PortConfig config, @Nullable OpenPort open, SwitchPort port) {

    PortStatus status() {
        Map<String, Long> drops = new LinkedHashMap<>();
        for (DropReason reason : DropReason.values()) {
            drops.put(reason.label(), port.drops().get(reason));
        }
        Map<String, Long> faults = new LinkedHashMap<>();
        for (FaultKind kind : FaultKind.values()) {
            faults.put(kind.label(), port.injectedFaults().get(kind));
        }
        Counters<LinkCounter> link = port.link().counters();
        Counters<PortCounter> counters = port.counters();
        return new PortStatus(
                config.name(),
                config.type(),
                port.isUp(),
                counters.get(PortCounter.RX_FRAMES),
                counters.get(PortCounter.RX_BYTES),
                counters.get(PortCounter.TX_FRAMES),
                counters.get(PortCounter.TX_BYTES),
                counters.get(PortCounter.LOCAL_FRAMES),
                counters.get(PortCounter.UNHEARD_FRAMES),
                counters.get(PortCounter.ORIGINATED_FRAMES),
                drops,
                open == null ? 0 : open.carrier().kernelDrops(),
                refusals(link),
                link.get(LinkCounter.RETRANSMITS),
                link.get(LinkCounter.SESSIONS),
                counters.get(PortCounter.MARKED_FRAMES),
                counters.get(PortCounter.QUEUED_BYTES),
                faults,
                LinkStatus.of(port.link().neighbour(), port.link().pathBytes(), port.isQuiet()),
                LaneStatus.allOf(port.lanes()));
    }

    private Map<String, Long> refusals(Counters<LinkCounter> link) {
        Map<String, Long> refused = new LinkedHashMap<>();
        refused.put("stranger", open == null ? 0 : open.strangerDatagrams());
        refused.put("wrong_version", link.get(LinkCounter.WRONG_VERSION));
        refused.put("wrong_session", link.get(LinkCounter.WRONG_SESSION));
        refused.put("wrong_key", link.get(LinkCounter.WRONG_KEY));
        refused.put("replayed", link.get(LinkCounter.REPLAYED));
        refused.put("unusable_offer", link.get(LinkCounter.UNUSABLE_OFFER));
        return refused;
    }
}
