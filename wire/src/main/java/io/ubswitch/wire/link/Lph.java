package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** The link packet header, which starts every frame (section 4.3.2.2.2). */
public final class Lph {
    public static final int LENGTH = 4;
    public static final int MAX_FRAME_LENGTH = LENGTH + Plength.MAX_PAYLOAD;
    public static final int RT_PER_PACKET = 1;
    public static final int RT_SHORTEST = 2;

    private static final Map<Integer, String> RT_NAMES =
            Map.of(
                    0,
                    "per flow, all paths",
                    RT_PER_PACKET,
                    "per packet, all paths",
                    RT_SHORTEST,
                    "per flow, shortest paths",
                    RT_PER_PACKET | RT_SHORTEST,
                    "per packet, shortest paths");

    private static final BitField CRD = BitField.of("crd", 0, 1);
    private static final BitField ACK = BitField.of("ack", 1, 1);
    private static final BitField CRD_VL = BitField.of("crd_vl", 2, 4);
    private static final BitField VL = BitField.of("vl", 7, 4);
    private static final BitField CFG = BitField.coded("cfg", 12, 4, Cfg.NAMES);
    private static final BitField RT = BitField.coded("rt", 16, 2, RT_NAMES);
    private static final BitField PLENGTH = BitField.hex("plength", 18, 14);

    public static final Layout LAYOUT =
            Layout.of("lph", LENGTH, CRD, ACK, CRD_VL, VL, CFG, RT, PLENGTH);

    private Lph() {}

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

    /** The routing type: a sum of {@link #RT_PER_PACKET} and {@link #RT_SHORTEST}. */
    public static int rt(MemorySegment buffer, long offset) {
        return RT.get(buffer, offset);
    }

    public static void setRt(MemorySegment buffer, long offset, int value) {
        RT.set(buffer, offset, value);
    }

    public static int plength(MemorySegment buffer, long offset) {
        return PLENGTH.get(buffer, offset);
    }

    public static void setPlength(MemorySegment buffer, long offset, int value) {
        PLENGTH.set(buffer, offset, value);
    }

    /** The bytes of this header and its payload, or -1 if PLENGTH is reserved or not canonical. */
    public static int frameLength(MemorySegment buffer, long offset) {
        int payloadBytes = Plength.decode(plength(buffer, offset));
        return payloadBytes < 0 ? -1 : LENGTH + payloadBytes;
    }

    /** Sets the VL, and clears CRD, ACK, the reserved bits and, unless it is kept, CRD_VL. */
    public static void setHopFields(MemorySegment buffer, long offset, int vl, boolean keepsCrdVl) {
        short before = buffer.get(BigEndian.SHORT, offset);
        int kept = CFG.inShort(-1) | (keepsCrdVl ? CRD_VL.inShort(-1) : 0);
        short after = (short) ((before & kept) | VL.inShort(vl));
        if (after != before) {
            buffer.set(BigEndian.SHORT, offset, after);
        }
    }

    public static void write(
            MemorySegment buffer, long offset, int vl, int cfg, int rt, int plength) {
        buffer.set(
                BigEndian.INT,
                offset,
                VL.inInt(vl) | CFG.inInt(cfg) | RT.inInt(rt) | PLENGTH.inInt(plength));
    }
}
