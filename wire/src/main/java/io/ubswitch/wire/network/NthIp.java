package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The network header that precedes the IP header in CFG 3 and 4 (section 5.2.3). */
public final class NthIp {
    public static final int LENGTH = 6;
    public static final int CCI_OFFSET = 0;

    private static final BitField CCI = BitField.hex("cci", 0, 16);
    private static final BitField NPI = BitField.hex("npi", 23, 25);
    private static final BitField NPI_PERMISSION = BitField.of("npi_permission", 23, 1);
    private static final BitField NPI_ID = BitField.of("npi_id", 24, 24);

    public static final Layout LAYOUT = Layout.of("nth_ip", LENGTH, CCI, NPI);

    private NthIp() {}

    public static int cci(MemorySegment buffer, long offset) {
        return CCI.get(buffer, offset);
    }

    public static void setCci(MemorySegment buffer, long offset, int value) {
        CCI.set(buffer, offset, value);
    }

    /** The permission bit and the partition id together. */
    public static int npi(MemorySegment buffer, long offset) {
        return NPI.get(buffer, offset);
    }

    public static void setNpi(MemorySegment buffer, long offset, int value) {
        NPI.set(buffer, offset, value);
    }

    /** 0 is high privilege, 1 is low. */
    public static int npiPermission(MemorySegment buffer, long offset) {
        return NPI_PERMISSION.get(buffer, offset);
    }

    public static void setNpiPermission(MemorySegment buffer, long offset, int value) {
        NPI_PERMISSION.set(buffer, offset, value);
    }

    public static int npiId(MemorySegment buffer, long offset) {
        return NPI_ID.get(buffer, offset);
    }

    public static void setNpiId(MemorySegment buffer, long offset, int value) {
        NPI_ID.set(buffer, offset, value);
    }

    public static void write(MemorySegment buffer, long offset, int cci, int npi) {
        setCci(buffer, offset, cci);
        buffer.set(BigEndian.INT, offset + Cci.LENGTH, 0);
        setNpi(buffer, offset, npi);
    }
}
