package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.ByteField;
import io.ubswitch.wire.layout.Layout;
import io.ubswitch.wire.layout.Notation;
import java.lang.foreign.MemorySegment;

/** The IPv6 header (RFC 8200). */
public final class Ipv6 {
    public static final int LENGTH = 40;

    private static final BitField VERSION = BitField.of("version", 0, 4);
    private static final BitField TRAFFIC_CLASS = BitField.hex("traffic_class", 4, 8);
    private static final BitField FLOW_LABEL = BitField.hex("flow_label", 12, 20);
    private static final BitField PAYLOAD_LENGTH = BitField.of("payload_length", 32, 16);
    private static final BitField NEXT_HEADER = BitField.of("next_header", 48, 8);
    private static final BitField HOP_LIMIT = BitField.of("hop_limit", 56, 8);
    private static final ByteField SOURCE = new ByteField("source", 8, 16, Notation.IP_ADDRESS);
    private static final ByteField DESTINATION =
            new ByteField("destination", 24, 16, Notation.IP_ADDRESS);

    public static final Layout LAYOUT =
            Layout.of(
                    "ipv6",
                    LENGTH,
                    VERSION,
                    TRAFFIC_CLASS,
                    FLOW_LABEL,
                    PAYLOAD_LENGTH,
                    NEXT_HEADER,
                    HOP_LIMIT,
                    SOURCE,
                    DESTINATION);

    private Ipv6() {}

    public static int version(MemorySegment buffer, long offset) {
        return VERSION.get(buffer, offset);
    }

    public static void setVersion(MemorySegment buffer, long offset, int value) {
        VERSION.set(buffer, offset, value);
    }

    public static int trafficClass(MemorySegment buffer, long offset) {
        return TRAFFIC_CLASS.get(buffer, offset);
    }

    public static void setTrafficClass(MemorySegment buffer, long offset, int value) {
        TRAFFIC_CLASS.set(buffer, offset, value);
    }

    public static int flowLabel(MemorySegment buffer, long offset) {
        return FLOW_LABEL.get(buffer, offset);
    }

    public static void setFlowLabel(MemorySegment buffer, long offset, int value) {
        FLOW_LABEL.set(buffer, offset, value);
    }

    public static int payloadLength(MemorySegment buffer, long offset) {
        return PAYLOAD_LENGTH.get(buffer, offset);
    }

    public static void setPayloadLength(MemorySegment buffer, long offset, int value) {
        PAYLOAD_LENGTH.set(buffer, offset, value);
    }

    public static int nextHeader(MemorySegment buffer, long offset) {
        return NEXT_HEADER.get(buffer, offset);
    }

    public static void setNextHeader(MemorySegment buffer, long offset, int value) {
        NEXT_HEADER.set(buffer, offset, value);
    }

    public static int hopLimit(MemorySegment buffer, long offset) {
        return HOP_LIMIT.get(buffer, offset);
    }

    public static void setHopLimit(MemorySegment buffer, long offset, int value) {
        HOP_LIMIT.set(buffer, offset, value);
    }

    public static long sourceHigh(MemorySegment buffer, long offset) {
        return SOURCE.high(buffer, offset);
    }

    public static long sourceLow(MemorySegment buffer, long offset) {
        return SOURCE.low(buffer, offset);
    }

    public static void setSource(MemorySegment buffer, long offset, long high, long low) {
        SOURCE.set(buffer, offset, high, low);
    }

    public static long destinationHigh(MemorySegment buffer, long offset) {
        return DESTINATION.high(buffer, offset);
    }

    public static long destinationLow(MemorySegment buffer, long offset) {
        return DESTINATION.low(buffer, offset);
    }

    public static void setDestination(MemorySegment buffer, long offset, long high, long low) {
        DESTINATION.set(buffer, offset, high, low);
    }
}
