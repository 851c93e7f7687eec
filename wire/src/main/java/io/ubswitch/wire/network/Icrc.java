package io.ubswitch.wire.network;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The end-to-end CRC-32 in a frame's last four bytes (section 5.3.7). It covers the frame from the
 * NTH on, or from the IP header on, and counts as all ones the fields that a switch may change.
 *
 * <p>An instance belongs to one thread. It allocates only on meeting a native segment that is not
 * among the last few it has seen, so pass whole buffers rather than fresh slices.
 */
public final class Icrc {
    public static final int LENGTH = 4;

    /** The text of the specification leaves the byte order open; this is Ethernet's. */
    private static final ValueLayout.OfInt ON_WIRE =
            ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** Reaches past every masked field, and is a whole number of the CRC intrinsic's strides. */
    private static final int HEAD_BYTES = 128;

    /** Up to here a copy of the rest is cheaper than a second pass of the CRC. */
    private static final int COPY_WHOLE_BYTES = 512;

    private static final int CACHED_VIEWS = 8;
    private static final int ALL_ONES = -1;

    private final CRC32 crc = new CRC32();
    private final byte[] scratchBytes = new byte[Lph.MAX_FRAME_LENGTH];
    private final MemorySegment scratch = MemorySegment.ofArray(scratchBytes);
    private final @Nullable MemorySegment[] viewed = new MemorySegment[CACHED_VIEWS];
    private final ByteBuffer[] views = new ByteBuffer[CACHED_VIEWS];
    private int nextEviction;

    /** Writes the ICRC of a frame of CFG 3, 4, 6 or 7, given from its LPH to its ICRC. */
    public void seal(MemorySegment buffer, long frameOffset, int frameLength) {
        if (!hasRoom(buffer, frameOffset, frameLength)) {
            throw new IllegalArgumentException(
                    "this frame of " + frameLength + " bytes has no place for an ICRC");
        }
        buffer.set(
                ON_WIRE,
                frameOffset + frameLength - LENGTH,
                compute(buffer, frameOffset, frameLength));
    }

    /** Whether the frame ends in its ICRC; false if its CFG or its length allows none. */
    public boolean isValid(MemorySegment buffer, long frameOffset, int frameLength) {
        return hasRoom(buffer, frameOffset, frameLength)
                && buffer.get(ON_WIRE, frameOffset + frameLength - LENGTH)
                        == compute(buffer, frameOffset, frameLength);
    }

    private static boolean hasRoom(MemorySegment buffer, long frameOffset, int frameLength) {
        if (frameLength < Lph.LENGTH || frameLength > Lph.MAX_FRAME_LENGTH) {
            return false;
        }
        int room = frameLength - Lph.LENGTH - LENGTH;
        return switch (Lph.cfg(buffer, frameOffset)) {
            case Cfg.CNA24 -> room >= Nth24.LENGTH;
            case Cfg.CNA16 -> room >= Nth16.LENGTH;
            case Cfg.IPV4 -> room >= NthIp.LENGTH + Ipv4.LENGTH + Udp.LENGTH;
            case Cfg.IPV6 -> room >= NthIp.LENGTH + Ipv6.LENGTH + Udp.LENGTH;
            default -> false;
        };
    }

    private int compute(MemorySegment buffer, long frameOffset, int frameLength) {
        int cfg = Lph.cfg(buffer, frameOffset);
        int skipped = cfg == Cfg.IPV4 || cfg == Cfg.IPV6 ? Lph.LENGTH + NthIp.LENGTH : Lph.LENGTH;
        long start = frameOffset + skipped;
        int covered = frameLength - skipped - LENGTH;
        int copied = covered > COPY_WHOLE_BYTES && isViewable(buffer) ? HEAD_BYTES : covered;

        MemorySegment.copy(buffer, ValueLayout.JAVA_BYTE, start, scratchBytes, 0, copied);
        mask(cfg);
        crc.reset();
        crc.update(scratchBytes, 0, copied);
        if (copied < covered) {
            crc.update(view(buffer).limit((int) start + covered).position((int) start + copied));
        }
        return (int) crc.getValue();
    }

    private void mask(int cfg) {
        switch (cfg) {
            case Cfg.CNA24 ->
                    Arrays.fill(
                            scratchBytes, Nth24.CCI_OFFSET, Nth24.LBF_OFFSET + 1, (byte) ALL_ONES);
            case Cfg.CNA16 ->
                    Arrays.fill(
                            scratchBytes, Nth16.CCI_OFFSET, Nth16.LBF_OFFSET + 1, (byte) ALL_ONES);
            case Cfg.IPV4 -> maskIpv4();
            default -> maskIpv6();
        }
    }

    private void maskIpv4() {
        Ipv4.setTos(scratch, 0, ALL_ONES);
        Ipv4.setTtl(scratch, 0, ALL_ONES);
        Ipv4.setChecksum(scratch, 0, ALL_ONES);
        Udp.setChecksum(scratch, Ipv4.headerLength(scratch, 0), ALL_ONES);
    }

    private void maskIpv6() {
        Ipv6.setTrafficClass(scratch, 0, ALL_ONES);
        Ipv6.setFlowLabel(scratch, 0, ALL_ONES);
        Ipv6.setHopLimit(scratch, 0, ALL_ONES);
        Udp.setChecksum(scratch, Ipv6.LENGTH, ALL_ONES);
    }

    private static boolean isViewable(MemorySegment buffer) {
        // The JDK refuses a ByteBuffer within a few bytes of the largest int.
        return buffer.isNative() && buffer.byteSize() <= Integer.MAX_VALUE - Long.BYTES;
    }

    // Equal segments may differ in size and lifetime.
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    private ByteBuffer view(MemorySegment buffer) {
        for (int i = 0; i < CACHED_VIEWS; i++) {
            if (viewed[i] == buffer) {
                return views[i];
            }
        }
        int slot = nextEviction;
        nextEviction = (slot + 1) % CACHED_VIEWS;
        viewed[slot] = buffer;
        views[slot] = buffer.asByteBuffer();
        return views[slot];
    }
}
