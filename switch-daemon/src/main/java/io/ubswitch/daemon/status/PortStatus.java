package io.ubswitch.daemon.status;

import io.ubswitch.config.PortType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A port's state and counters at one moment. Counters start from zero with the port.
 *
 * @param localFrames received frames that were addressed to the switch
 * @param unheardFrames those of the local frames that came faster than the switch could read them
 * @param originatedFrames frames that the switch made for this port, injected duplicates included
 * @param drops dropped frames by reason label; every reason is present, zeros too
 * @param socketDrops datagrams that the kernel dropped for want of socket buffer
 * @param refusedDatagrams datagrams that were not the link's, by reason label; these are not frames
 * @param retransmits datagrams that the link sent again
 * @param linkUps how often the link has come up
 * @param markedFrames frames marked for congestion
 * @param queuedBytes what waits in the port's VL queues now
 * @param injectedFaults the faults injected, by kind
 * @param lanes lane 0, and each other that has had a frame
 */
public record PortStatus(
        String name,
        PortType type,
        boolean up,
        long rxFrames,
        long rxBytes,
        long txFrames,
        long txBytes,
        long localFrames,
        long unheardFrames,
        long originatedFrames,
        Map<String, Long> drops,
        long socketDrops,
        Map<String, Long> refusedDatagrams,
        long retransmits,
        long linkUps,
        long markedFrames,
        long queuedBytes,
        Map<String, Long> injectedFaults,
        Optional<LinkStatus> link,
        List<LaneStatus> lanes) {
    public PortStatus {
        injectedFaults = Collections.unmodifiableMap(new LinkedHashMap<>(injectedFaults));
        drops = Collections.unmodifiableMap(new LinkedHashMap<>(drops));
        refusedDatagrams = Collections.unmodifiableMap(new LinkedHashMap<>(refusedDatagrams));
    }

    /** Dropped frames of every reason. */
    public long droppedFrames() {
        return drops.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The frames or datagrams lost for one of {@link Syndromes#byReason}. */
    public long lost(String reason) {
        return reason.equals(Syndromes.SOCKET_DROPS)
                ? socketDrops
                : drops.getOrDefault(reason, 0L) + refusedDatagrams.getOrDefault(reason, 0L);
    }

    public String state() {
        return up ? "up" : "down";
    }
}
