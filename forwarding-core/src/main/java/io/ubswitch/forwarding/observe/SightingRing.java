package io.ubswitch.forwarding.observe;

import com.lmax.disruptor.Sequence;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import java.util.function.Consumer;

/** Sightings on their way from one forwarding thread to one reader. The writer never waits. */
final class SightingRing {
    private final Note[] slots;
    private final MemorySegment area;
    private final Sequence written = new Sequence(0);
    private final Sequence read = new Sequence(0);

    /** Positions in the area count on for ever; a frame is never split at its end. */
    private long writePosition;

    /** How much had been read when an offer last failed. */
    private long fullAtRead = -1;

    /** Both sizes are powers of two. */
    SightingRing(int slotCount, int areaBytes, SegmentAllocator memory) {
        slots = new Note[slotCount];
        Arrays.setAll(slots, _ -> new Note());
        area = memory.allocate(areaBytes);
    }

    /** Copies the note and at most so many bytes of its frame, or returns false if it is full. */
    boolean offer(Note note, int snapBytes) {
        long next = written.get();
        long oldest = read.get();
        int size = Math.min(note.bytesAtHand, snapBytes);
        long room = area.byteSize() - inArea(writePosition);
        long start = size <= room ? writePosition : writePosition + room;
        if (next - oldest == slots.length
                || (next != oldest && start + size - slot(oldest).offset > area.byteSize())) {
            fullAtRead = oldest;
            return false;
        }
        MemorySegment.copy(note.buffer, note.offset, area, inArea(start), size);
        Note slot = slot(next).begin(note.kind, note.timeNs, note.port, note.ingress);
        slot.detail(note.detail, note.amount);
        slot.offset = start;
        slot.length = note.length;
        slot.bytesAtHand = size;
        writePosition = start + size;
        written.set(next + 1);
        return true;
    }

    /** For the writer: whether nothing has been read since an offer failed. */
    boolean isStillFull() {
        return fullAtRead == read.get();
    }

    /** Passes on the oldest sighting of all these rings, unless there is none up to that time. */
    static boolean takeOldest(SightingRing[] rings, long untilNs, Consumer<Sighting> reader) {
        SightingRing oldest = null;
        long oldestNs = untilNs;
        for (SightingRing ring : rings) {
            long next = ring.read.get();
            if (next != ring.written.get() && ring.slot(next).timeNs <= oldestNs) {
                oldest = ring;
                oldestNs = ring.slot(next).timeNs;
            }
        }
        if (oldest != null) {
            oldest.take(reader);
        }
        return oldest != null;
    }

    private void take(Consumer<Sighting> reader) {
        long next = read.get();
        Note slot = slot(next);
        reader.accept(
                new Sighting(
                        slot.kind,
                        slot.timeNs,
                        slot.port,
                        slot.ingress,
                        slot.length,
                        area.asSlice(inArea(slot.offset), slot.bytesAtHand),
                        slot.detail,
                        slot.amount));
        slot.detail = null; // It may be a large table of routes.
        read.set(next + 1);
    }

    private Note slot(long sequence) {
        return slots[(int) sequence & (slots.length - 1)];
    }

    private long inArea(long position) {
        return position & (area.byteSize() - 1);
    }
}
