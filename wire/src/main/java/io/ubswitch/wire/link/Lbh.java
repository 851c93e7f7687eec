package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The link block header, which starts blocks 2 to 16 of a packet (section 4.3.2.2.3). */
public final class Lbh {
    public static final int LENGTH = 2;

    private static final BitField CRD = BitField.of("crd", 0, 1);
    private static final BitField ACK = BitField.of("ack", 1, 1);
    private static final BitField CRD_VL = BitField.of("crd_vl", 2, 4);
    private static final BitField VL = BitField.of("vl", 7, 4);
    private static final BitField CFG = BitField.coded("cfg", 12, 4, Cfg.NAMES);

    public static final Layout LAYOUT = Layout.of("lbh", LENGTH, CRD, ACK, CRD_VL, VL, CFG);

    private Lbh() {}

    /** Whether one data credit grain is given back for lane CRD_VL. */
    public static boolean crd(MemorySegment buffer, long offset) {
        return CRD.isSet(buffer, offset);
    }

    public static void setCrd(MemorySegment buffer, long offset, boolean value) {
        CRD.set(buffer, offset, value);
    }

    /** Whether one data ACK grain of flits is acknowledged. */
    public static boolean ack(MemorySegment buffer, long offset) {
        return ACK.isSet(buffer, offset);
    }

    public static void setAck(MemorySegment buffer, long offset, boolean value) {
        ACK.set(buffer, offset, value);
    }

    public static int crdVl(MemorySegment buffer, long offset) {
        return CRD_VL.get(buffer, offset);
    }

    public static void setCrdVl(MemorySegment buffer, long offset, int value) {
        CRD_VL.set(buffer, offset, value);
    }

    public static int vl(MemorySegment buffer, long offset) {
        return VL.get(buffer, offset);
    }

    public static void setVl(MemorySegment buffer, long offset, int value) {
        VL.set(buffer, offset, value);
    }

    public static int cfg(MemorySegment buffer, long offset) {
        return CFG.get(buffer, offset);
    }

    public static void setCfg(MemorySegment buffer, long offset, int value) {
        CFG.set(buffer, offset, value);
    }
}
