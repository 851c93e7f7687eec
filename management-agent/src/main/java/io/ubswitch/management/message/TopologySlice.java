package io.ubswitch.management.message;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The TLVs in one reply to a topology query (§10.4.3.2). */
public record TopologySlice(int slice, int sliceCount, int portCount, List<PortInfo> ports) {
    /** As many as fit if each has both of its TLVs. */
    public static final int PORTS_PER_SLICE = 22;

    private static final int SLICE_TLV = 0;
    private static final int PORT_COUNT_TLV = 1;
    private static final int CAPABILITY_TLV = 4;

    /** This project's, after the TLV of a port that is draining or quiet. */
    private static final int CONDITION_TLV = 128;

    private static final int DRAINING = 0x8000;
    private static final int QUIET = 0x4000;
    private static final int PORT_MASK = 0x3FFF;
    private static final int MTUS_OF_8192 = 0x22;
    private static final int NETWORK_CLASS = 2;
    private static final int SWITCH_CLASS = 3;

    /** Unknown TLVs are passed over. */
    public static TopologySlice read(ByteBuffer bytes) {
        int slices = 0;
        int portCount = 0;
        Map<Integer, PortInfo> ports = new TreeMap<>();
        while (bytes.hasRemaining()) {
            int type = Bytes.u8(bytes);
            ByteBuffer value = Bytes.take(bytes, Bytes.u8(bytes) - 2);
            switch (type) {
                case SLICE_TLV -> slices = Bytes.u16(value);
                case PORT_COUNT_TLV -> portCount = Bytes.u16(value);
                case PortInfo.TLV -> {
                    PortInfo port = PortInfo.read(value);
                    ports.put(port.number(), port);
                }
                case CONDITION_TLV -> {
                    int bits = Bytes.u16(value);
                    ports.computeIfPresent(
                            bits & PORT_MASK,
                            (_, port) -> port.with((bits & DRAINING) != 0, (bits & QUIET) != 0));
                }
                default -> {}
            }
        }
        return new TopologySlice(
                slices & 0xFF, slices >> Byte.SIZE, portCount, List.copyOf(ports.values()));
    }

    public ByteBuffer toBytes(boolean isSwitch) {
        return Bytes.of(
                bytes -> {
                    head(bytes, SLICE_TLV, 4).put((byte) sliceCount).put((byte) slice);
                    head(bytes, PORT_COUNT_TLV, 8).putShort((short) portCount);
                    bytes.putShort((short) ports.size()).putShort((short) 0);
                    ports.forEach(port -> writePort(bytes, port));
                    head(bytes, CAPABILITY_TLV, 8).put((byte) MTUS_OF_8192).put((byte) 0);
                    bytes.putInt(isSwitch ? SWITCH_CLASS : NETWORK_CLASS);
                });
    }

    private static void writePort(ByteBuffer bytes, PortInfo port) {
        port.writeTo(bytes);
        int condition = (port.isDraining() ? DRAINING : 0) | (port.isQuiet() ? QUIET : 0);
        if (condition != 0) {
            head(bytes, CONDITION_TLV, 4).putShort((short) (condition | port.number()));
        }
    }

    private static ByteBuffer head(ByteBuffer bytes, int type, int length) {
        return bytes.put((byte) type).put((byte) length);
    }
}
