package io.ubswitch.daemon.inspect;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.pipeline.RouteCompiler;
import io.ubswitch.forwarding.observe.FrameAddress;
import io.ubswitch.forwarding.observe.Sighting;
import io.ubswitch.forwarding.policy.Partitions;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.decode.DecodedField;
import io.ubswitch.wire.decode.DecodedFrame;
import io.ubswitch.wire.decode.DecodedHeader;
import io.ubswitch.wire.decode.FrameDecoder;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The headers of a sighted frame, of which only the start may be at hand. */
public final class FrameSummary {
    private final MemorySegment head;
    private final int length;
    private final DecodedFrame decoded;

    public FrameSummary(MemorySegment head, int length) {
        this.head = head;
        this.length = length;
        var whole = MemorySegment.ofArray(new byte[head.byteSize() == 0 ? 0 : length]);
        decoded = new FrameDecoder().decode(whole.copyFrom(head));
    }

    FrameSummary(Sighting sighting) {
        this(sighting.bytes(), sighting.length());
    }

    /** Of an IP frame, as the config writes it. */
    static String npi(MemorySegment frame) {
        boolean isLow = (NthIp.npi(frame, Lph.LENGTH) & Partitions.LOW_PRIVILEGE) != 0;
        return NthIp.npiId(frame, Lph.LENGTH) + (isLow ? "/low" : "");
    }

    public List<DecodedHeader> headers() {
        return decoded.headers();
    }

    Optional<String> address(FrameAddress which) {
        return which.of(head)
                .map(
                        prefix ->
                                RouteCompiler.destinationOf(prefix)
                                        .toString()
                                        .replaceFirst("/.*", ""));
    }

    /** What the parser finds wrong with the frame. */
    Optional<String> fault() {
        return Optional.ofNullable(head.byteSize() == 0 ? null : decoded.error());
    }

    /** As in "0x000101 > 0x000202, CFG 7, VL 3, 34 bytes". */
    String line() {
        List<String> parts = new ArrayList<>();
        address(FrameAddress.SOURCE)
                .flatMap(from -> address(FrameAddress.DESTINATION).map(to -> from + " > " + to))
                .ifPresent(parts::add);
        if (head.byteSize() >= Lph.LENGTH) {
            parts.add("CFG " + Lph.cfg(head, 0));
            parts.add("VL " + Lph.vl(head, 0));
        }
        if (field(Header.NTH_IP, "npi").isPresent()) {
            parts.add("NPI " + npi(head));
        }
        parts.add(length + (length == 1 ? " byte" : " bytes"));
        return String.join(", ", parts);
    }

    /** The fields that have other values than in an earlier sighting, as in "ipv4.ttl 64 to 63". */
    List<String> changesSince(FrameSummary earlier) {
        List<String> changes = new ArrayList<>();
        for (DecodedHeader header : headers()) {
            for (DecodedField now : header.fields()) {
                earlier.field(header.header(), now.name())
                        .filter(then -> !then.text().equals(now.text()))
                        .map(
                                then ->
                                        "%s.%s %s to %s"
                                                .formatted(
                                                        header.header().kind(),
                                                        now.name(),
                                                        then.text(),
                                                        now.text()))
                        .ifPresent(changes::add);
            }
        }
        return changes;
    }

    /** The length, the bytes in hex, and a line for people. */
    Map<String, Object> toJson() {
        return Json.object(
                "length", length,
                "frame", HexFormat.of().formatHex(head.toArray(JAVA_BYTE)),
                "summary", line());
    }

    /** Each header's fields, named as {@code ubswitch decode} names them. */
    public Map<String, Object> headersJson() {
        Map<String, Object> json = new LinkedHashMap<>();
        for (DecodedHeader header : headers()) {
            Map<String, Object> fields = new LinkedHashMap<>();
            for (DecodedField field : header.fields()) {
                fields.put(
                        field.name(),
                        field.number().isPresent() ? field.number().getAsLong() : field.text());
            }
            json.put(header.header().kind(), fields);
        }
        return json;
    }

    private Optional<DecodedField> field(Header kind, String name) {
        return headers().stream()
                .filter(header -> header.header() == kind)
                .flatMap(header -> header.fields().stream())
                .filter(field -> field.name().equals(name))
                .findFirst();
    }
}
