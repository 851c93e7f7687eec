package io.ubswitch.daemon.status;

import io.ubswitch.config.PortType;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A switch's counters at one moment.
 *
 * @param forwardingAllocatedBytes the heap that the forwarding threads have allocated so far
 */
public record Stats(
        List<PortStatus> ports, long forwardingAllocatedBytes, List<PipelineStatus> pipelines) {
    public Map<String, Object> toJson() {
        return Json.object(
                "ports",
                ports.stream().map(Stats::portToJson).toList(),
                "forwarding_allocated_bytes",
                forwardingAllocatedBytes,
                "pipelines",
                pipelines.stream().map(PipelineStatus::toJson).toList(),
                "syndromes",
                syndromesOfLosses());
    }

    private Map<String, Object> syndromesOfLosses() {
        Map<String, Object> json = Json.object();
        Syndromes.byReason()
                .forEach(
                        (reason, entry) -> {
                            if (ports.stream().anyMatch(port -> port.lost(reason) != 0)) {
                                json.put(reason, Syndromes.toJson(entry));
                            }
                        });
        return json;
    }

    public static Stats fromJson(JsonObject json) {
        return new Stats(
                json.objects("ports").stream().map(Stats::portFromJson).toList(),
                json.number("forwarding_allocated_bytes"),
                json.objects("pipelines").stream().map(PipelineStatus::fromJson).toList());
    }

    private static Map<String, Object> portToJson(PortStatus port) {
        Map<String, Object> json =
                Json.object(
                        "name",
                        port.name(),
                        "type",
                        port.type().label(),
                        "state",
                        port.state(),
                        "rx_frames",
                        port.rxFrames(),
                        "rx_bytes",
                        port.rxBytes(),
                        "tx_frames",
                        port.txFrames(),
                        "tx_bytes",
                        port.txBytes(),
                        "local_frames",
                        port.localFrames(),
                        "unheard_frames",
                        port.unheardFrames(),
                        "originated_frames",
                        port.originatedFrames(),
                        "dropped_frames",
                        port.drops(),
                        "socket_drops",
                        port.socketDrops(),
                        "refused_datagrams",
                        port.refusedDatagrams(),
                        "retransmits",
                        port.retransmits(),
                        "link_ups",
                        port.linkUps(),
                        "marked_frames",
                        port.markedFrames(),
                        "queued_bytes",
                        port.queuedBytes(),
                        "injected_faults",
                        port.injectedFaults(),
                        "lanes",
                        port.lanes().stream().map(LaneStatus::toJson).toList());
        port.link().ifPresent(link -> json.put("link", link.toJson()));
        return json;
    }

    private static PortStatus portFromJson(JsonObject port) {
        return new PortStatus(
                port.text("name"),
                type(port.text("type")),
                port.text("state").equals("up"),
                port.number("rx_frames"),
                port.number("rx_bytes"),
                port.number("tx_frames"),
                port.number("tx_bytes"),
                port.number("local_frames"),
                port.number("unheard_frames"),
                port.number("originated_frames"),
                port.numbers("dropped_frames"),
                port.number("socket_drops"),
                port.numbers("refused_datagrams"),
                port.number("retransmits"),
                port.number("link_ups"),
                port.number("marked_frames"),
                port.number("queued_bytes"),
                port.numbers("injected_faults"),
                port.has("link")
                        ? Optional.of(LinkStatus.fromJson(port.object("link")))
                        : Optional.empty(),
                port.objects("lanes").stream().map(LaneStatus::fromJson).toList());
    }

    private static PortType type(String label) {
        for (PortType type : PortType.values()) {
            if (type.label().equals(label)) {
                return type;
            }
        }
        throw new Json.MalformedException("the port type '" + label + "' is unknown");
    }
}
