package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The UDP header (RFC 768). */
public final class Udp {
    public static final int LENGTH = 8;
    public static final int PROTOCOL = 17;

    /** The destination port that marks UB transport (section 5.2.3). */
    public static final int UB_PORT = 4792;

    private static final BitField SOURCE_PORT = BitField.of("source_port", 0, 16);
    private static final BitField DESTINATION_PORT = BitField.of("destination_port", 16, 16);
    private static final BitField LENGTH_FIELD = BitField.of("length", 32, 16);
    private static final BitField CHECKSUM = BitField.hex("checksum", 48, 16);

    public static final Layout LAYOUT =
            Layout.of("udp", LENGTH, SOURCE_PORT, DESTINATION_PORT, LENGTH_FIELD, CHECKSUM);

    private Udp() {}

    public static int sourcePort(MemorySegment buffer, long offset) {
        return SOURCE_PORT.get(buffer, offset);
    }

    public static void setSourcePort(MemorySegment buffer, long offset, int value) {
        SOURCE_PORT.set(buffer, offset, value);
    }

    public static int destinationPort(MemorySegment buffer, long offset) {
        return DESTINATION_PORT.get(buffer, offset);
    }

    public static void setDestinationPort(MemorySegment buffer, long offset, int value) {
        DESTINATION_PORT.set(buffer, offset, value);
    }

    public static int length(MemorySegment buffer, long offset) {
        return LENGTH_FIELD.get(buffer, offset);
    }

    public static void setLength(MemorySegment buffer, long offset, int value) {
        LENGTH_FIELD.set(buffer, offset, value);
    }

    public static int checksum(MemorySegment buffer, long offset) {
        return CHECKSUM.get(buffer, offset);
    }

    public static void setChecksum(MemorySegment buffer, long offset, int value) {
        CHECKSUM.set(buffer, offset, value);
    }
}
