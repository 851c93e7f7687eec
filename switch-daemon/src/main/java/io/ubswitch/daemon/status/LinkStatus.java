package io.ubswitch.daemon.status;

import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.link.Neighbour;
import java.util.Map;
import java.util.Optional;

/**
 * A link that is up.
 *
 * @param neighbour what the other end is, for people: "switch" or "endpoint 0x000201"
 * @param neighbourGuid in 32 hexadecimal digits
 * @param datagramBytes the size that was found to cross the path
 * @param isQuiet whether the peer has stopped answering, so that routes avoid the link
 */
public record LinkStatus(
        String neighbour,
        String neighbourGuid,
        int neighbourPort,
        int datagramBytes,
        boolean isQuiet) {

    /** Absent for a link that is down, and for a port that has none. */
    public static Optional<LinkStatus> of(Neighbour peer, int datagramBytes, boolean isQuiet) {
        if (datagramBytes == 0) {
            return Optional.empty();
        }
        String kind = peer.isSwitch() ? "switch" : peer.isKnown() ? "endpoint" : "unknown";
        String address = peer.cna() == 0 ? "" : " " + Values.formatCna(peer.cna());
        return Optional.of(
                new LinkStatus(
                        kind + address, peer.guid(), peer.portIndex(), datagramBytes, isQuiet));
    }

    public static LinkStatus fromJson(JsonObject json) {
        return new LinkStatus(
                json.text("neighbour"),
                json.text("neighbour_guid"),
                json.number("neighbour_port", 0, Integer.MAX_VALUE),
                json.number("datagram_bytes", 0, Integer.MAX_VALUE),
                json.flag("quiet"));
    }

    public Map<String, Object> toJson() {
        return Json.object(
                "neighbour", neighbour,
                "neighbour_guid", neighbourGuid,
                "neighbour_port", neighbourPort,
                "datagram_bytes", datagramBytes,
                "quiet", isQuiet);
    }
}
