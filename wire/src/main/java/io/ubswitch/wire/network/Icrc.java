package io.ubswitch.wire.network;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The end-to-end CRC-32 in a frame's last four bytes (section 5.3.7). It covers the frame from the
 * NTH on, or from the IP header on, and counts as all ones the fields that a switch may change.
 *
 * <p>An instance belongs to one thread. It keeps a view of the first few native segments it meets
 * and reads long frames in those where they lie; any other frame it copies first. So it allocates
 * nothing once warm, and is fastest when given whole buffers rather than fresh slices.
 */
public final class Icrc {
    public static final int LENGTH = 4;

    /** The text of the specification leaves the byte order open; this is Ethernet's. */
    private static final ValueLayout.OfInt ON_WIRE =
            ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** Up to here {@link ShortCrc} is the faster. */
    private static final int SHORT_BYTES = 160;

    /** Up to here a copy of the rest is cheaper than a second pass of the CRC. */
    private static final int COPY_WHOLE_BYTES = 512;

    /** The JDK's CRC goes byte by byte until its input is aligned to this. */
    private static final int STRIDE_BYTES = 16;

    private static final int MAX_VIEWS = 16;

    // The bits that count as ones, from the first byte of each header.
    private static final byte[] NTH16_MASK = mask("00000000 ffffff"); // CCI, LBF
    private static final byte[] NTH24_MASK = mask("00000000 0000ffff ff"); // CCI, LBF
    private static final byte[] IPV4_MASK = mask("00ff0000 00000000 ff00ffff"); // ToS, TTL, sum
    private static final byte[] IPV6_MASK = mask("0fffffff 000000ff"); // class, label, hop limit
    private static final byte[] UDP_MASK = mask("00000000 0000ffff"); // checksum

    private static final long NTH16_ONES = littleEndian(NTH16_MASK, 0);
    private static final long NTH24_ONES = littleEndian(NTH24_MASK, 0);
    private static final long NTH24_NEXT_ONES = littleEndian(NTH24_MASK, Long.BYTES);

    private final CRC32 crc = new CRC32();
    private final byte[] scratch = new byte[Lph.MAX_FRAME_LENGTH];
    private final @Nullable MemorySegment[] viewed = new MemorySegment[MAX_VIEWS];
    private final ByteBuffer[] views = new ByteBuffer[MAX_VIEWS];
    private int viewCount;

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
        long start = frameOffset + Lph.LENGTH;
        int covered = frameLength - Lph.LENGTH - LENGTH;
        if (cfg == Cfg.IPV4 || cfg == Cfg.IPV6) {
            return computeLong(buffer, cfg, start + NthIp.LENGTH, covered - NthIp.LENGTH);
        }
        if (covered > SHORT_BYTES) {
            return computeLong(buffer, cfg, start, covered);
        }
        boolean isCna24 = cfg == Cfg.CNA24;
        return ShortCrc.of(
                buffer,
                start,
                covered,
                isCna24 ? NTH24_ONES : NTH16_ONES,
                isCna24 ? NTH24_NEXT_ONES : 0);
    }

    private int computeLong(MemorySegment buffer, int cfg, long start, int covered) {
        ByteBuffer view = covered > COPY_WHOLE_BYTES ? view(buffer) : null;
        int copied = view == null ? covered : headBytes(buffer, cfg, start);
        MemorySegment.copy(buffer, ValueLayout.JAVA_BYTE, start, scratch, 0, copied);
        switch (cfg) {
            case Cfg.CNA24 -> setBits(NTH24_MASK, 0);
            case Cfg.CNA16 -> setBits(NTH16_MASK, 0);
            case Cfg.IPV4 -> {
                setBits(IPV4_MASK, 0);
                setBits(UDP_MASK, Ipv4.headerLength(buffer, start));
            }
            default -> {
                setBits(IPV6_MASK, 0);
                setBits(UDP_MASK, Ipv6.LENGTH);
            }
        }
        crc.reset();
        crc.update(scratch, 0, copied);
        if (view != null) {
            crc.update(view.limit((int) start + covered).position((int) start + copied));
        }
        return (int) crc.getValue();
    }

    /** Reaches past every masked field, to where the rest is aligned. */
    private static int headBytes(MemorySegment buffer, int cfg, long start) {
        int masked =
                switch (cfg) {
                    case Cfg.IPV4 ->
                            Math.max(Ipv4.headerLength(buffer, start), Ipv4.LENGTH) + Udp.LENGTH;
                    case Cfg.IPV6 -> Ipv6.LENGTH + Udp.LENGTH;
                    default -> NTH24_MASK.length;
                };
        return masked + (int) (-(buffer.address() + start + masked) & (STRIDE_BYTES - 1));
    }

    private void setBits(byte[] mask, int headerStart) {
        for (int i = 0; i < mask.length; i++) {
            scratch[headerStart + i] |= mask[i];
        }
    }

    /** The buffer in the form that {@link CRC32} reads in place, or null if it must be copied. */
    // Equal segments may differ in size and lifetime.
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    private @Nullable ByteBuffer view(MemorySegment buffer) {
        for (int i = 0; i < viewCount; i++) {
            if (viewed[i] == buffer) {
                return views[i];
            }
        }
        // The JDK refuses a ByteBuffer within a few bytes of the largest int.
        if (viewCount == MAX_VIEWS
                || !buffer.isNative()
                || buffer.byteSize() > Integer.MAX_VALUE - Long.BYTES) {
            return null;
        }
        viewed[viewCount] = buffer;
        views[viewCount] = buffer.asByteBuffer();
        return views[viewCount++];
    }

    private static long littleEndian(byte[] mask, int from) {
        return ByteBuffer.wrap(Arrays.copyOfRange(mask, from, from + Long.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getLong();
    }

    private static byte[] mask(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }
}
