package io.ubswitch.management.message;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** A port's name, and those of the counters that its node keeps. */
public record PortReport(int number, String name, Map<PortReport.Count, Long> counts) {
    /** On the wire, a count is named by its place here, so new ones go last. */
    public enum Count {
        RX_FRAMES,
        RX_BYTES,
        TX_FRAMES,
        TX_BYTES,
        DROPPED_FRAMES,
        MARKED_FRAMES,
        QUEUED_BYTES,
        SESSIONS,
        RETRANSMITS
    }

    /** The first of these reports, as many as fit in a message. */
    public static ByteBuffer page(Iterator<PortReport> reports) {
        return Bytes.of(
                page -> {
                    while (reports.hasNext()) {
                        ByteBuffer next = Bytes.of(reports.next()::writeTo);
                        if (page.position() + next.remaining() > Vendor.MAX_CONTENT_BYTES) {
                            break;
                        }
                        page.put(next);
                    }
                });
    }

    /** Counts that this version does not know are passed over. */
    public static List<PortReport> readPage(ByteBuffer bytes) {
        List<PortReport> reports = new ArrayList<>();
        while (bytes.hasRemaining()) {
            int start = bytes.position();
            int number = Bytes.u16(bytes);
            int present = Bytes.u16(bytes);
            Map<Count, Long> counts = new EnumMap<>(Count.class);
            for (; present != 0; present &= present - 1) {
                int index = Integer.numberOfTrailingZeros(present);
                long value = bytes.getLong();
                if (index < Count.values().length) {
                    counts.put(Count.values()[index], value);
                }
            }
            reports.add(new PortReport(number, Bytes.text(bytes), counts));
            Bytes.take(bytes, (start - bytes.position()) & 3);
        }
        return reports;
    }

    private void writeTo(ByteBuffer bytes) {
        List<Count> present = Arrays.stream(Count.values()).filter(counts::containsKey).toList();
        bytes.putShort((short) number);
        bytes.putShort((short) present.stream().mapToInt(count -> 1 << count.ordinal()).sum());
        present.forEach(count -> bytes.putLong(counts.getOrDefault(count, 0L)));
        Bytes.putText(bytes, name);
    }
}
