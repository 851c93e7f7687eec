package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.ByteField;
import io.ubswitch.wire.layout.Layout;
import io.ubswitch.wire.layout.Notation;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** The header of CFG 5, which carries management protocols between neighbours (section F.2.1). */
public final class NeighbourHeader {
    public static final int LENGTH = 34;

    public static final int DHCPV4 = 0x0100;
    public static final int DHCPV6 = 0x0101;
    public static final int IP_NOTIFY = 0x0102;
    public static final int LINK_AGGREGATION = 0x0104;
    public static final int NPI_CONFIGURATION = 0x0106;

    private static final Map<Integer, String> PROTOCOL_NAMES =
            Map.of(
                    DHCPV4,
                    "DHCPv4",
                    DHCPV6,
                    "DHCPv6",
                    IP_NOTIFY,
                    "IP notify",
                    LINK_AGGREGATION,
                    "link aggregation",
                    NPI_CONFIGURATION,
                    "NPI configuration");

    private static final BitField PROTOCOL_FIELD =
            BitField.coded("protocol", 0, 16, PROTOCOL_NAMES);
    private static final ByteField DESTINATION_GUID =
            new ByteField("destination_guid", 2, 16, Notation.HEX);
    private static final ByteField SOURCE_GUID = new ByteField("source_guid", 18, 16, Notation.HEX);

    public static final Layout LAYOUT =
            Layout.of("neighbour", LENGTH, PROTOCOL_FIELD, DESTINATION_GUID, SOURCE_GUID);

    private NeighbourHeader() {}

    public static int protocol(MemorySegment buffer, long offset) {
        return PROTOCOL_FIELD.get(buffer, offset);
    }

    public static void setProtocol(MemorySegment buffer, long offset, int value) {
        PROTOCOL_FIELD.set(buffer, offset, value);
    }

    public static long destinationGuidHigh(MemorySegment buffer, long offset) {
        return DESTINATION_GUID.high(buffer, offset);
    }

    public static long destinationGuidLow(MemorySegment buffer, long offset) {
        return DESTINATION_GUID.low(buffer, offset);
    }

    public static void setDestinationGuid(MemorySegment buffer, long offset, long high, long low) {
        DESTINATION_GUID.set(buffer, offset, high, low);
    }

    public static long sourceGuidHigh(MemorySegment buffer, long offset) {
        return SOURCE_GUID.high(buffer, offset);
    }

    public static long sourceGuidLow(MemorySegment buffer, long offset) {
        return SOURCE_GUID.low(buffer, offset);
    }

    public static void setSourceGuid(MemorySegment buffer, long offset, long high, long low) {
        SOURCE_GUID.set(buffer, offset, high, low);
    }
}
