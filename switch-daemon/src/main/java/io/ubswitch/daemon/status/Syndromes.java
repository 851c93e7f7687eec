package io.ubswitch.daemon.status;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.status.Syndrome;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Leads from the labels of a switch's counters to the catalogue, and from there to JSON. */
public final class Syndromes {
    /** The label of datagrams that the kernel dropped. */
    public static final String SOCKET_DROPS = "socket_drops";

    private Syndromes() {}

    /** The entry for each reason that a frame or a datagram is counted as lost under. */
    public static Map<String, Syndrome> byReason() {
        Map<String, Syndrome> entries = new LinkedHashMap<>();
        for (DropReason reason : DropReason.values()) {
            entries.put(reason.label(), reason.syndrome());
        }
        entries.put("stranger", Syndrome.DATAGRAM_STRANGER);
        entries.put("wrong_version", Syndrome.DATAGRAM_WRONG_VERSION);
        entries.put("wrong_session", Syndrome.DATAGRAM_WRONG_SESSION);
        entries.put("wrong_key", Syndrome.DATAGRAM_WRONG_KEY);
        entries.put("replayed", Syndrome.DATAGRAM_REPLAYED);
        entries.put("unusable_offer", Syndrome.DATAGRAM_UNUSABLE_OFFER);
        entries.put(SOCKET_DROPS, Syndrome.DATAGRAM_OVERRUN);
        return Collections.unmodifiableMap(entries);
    }

    /** The line that leads from a message to the catalogue. */
    public static String pointer(Syndrome entry) {
        return "  status %s, syndrome %s; see 'ubswitch explain %s'"
                .formatted(entry.status(), entry, entry.codeText());
    }

    /** The members that name an entry wherever JSON has one. */
    public static Map<String, Object> toJson(Syndrome entry) {
        return Json.object(
                "status",
                entry.status().name(),
                "syndrome",
                entry.name(),
                "code",
                entry.codeText());
    }
}
