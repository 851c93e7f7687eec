package io.ubswitch.endpoint.channel;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pages that one member receives. Which they are changes only as a round begins. */
final class Pages {
    static final int BYTES = 8192;
    static final int COUNT = 65_536;
    static final int SPACE_BYTES = BYTES * COUNT;

    private final MemorySegment batches;
    private final @Nullable Window[] byPage = new Window[COUNT];
    private final List<Window> windows = new ArrayList<>();
    private final List<Window> requested = new ArrayList<>();

    /** The pages of open mappings, in force or requested. */
    private final BitSet claimed = new BitSet();

    /** The pages that may hold more than zeros. */
    private final BitSet touched = new BitSet();

    /** The pages that this member may have put to without a local copy. */
    private final BitSet uncopied = new BitSet();

    private boolean hasChanges;

    Pages(Slots slots) {
        batches = slots.memory;
    }

    static int of(int address) {
        return address / BYTES;
    }

    void map(Window window) {
        int taken = claimed.nextSetBit(window.firstPage);
        if (taken >= 0 && taken < window.endPage) {
            throw new IllegalArgumentException(
                    "page " + taken + " has a receive mapping at this member already");
        }
        claimed.set(window.firstPage, window.endPage);
        requested.add(window);
        hasChanges = true;
    }

    void unmap(Window window) {
        if (!window.isClosed) {
            window.isClosed = true;
            claimed.clear(window.firstPage, window.endPage);
            hasChanges = true;
        }
    }

    void noteNoLocalCopy(int firstPage, int count) {
        uncopied.set(firstPage, firstPage + count);
    }

    boolean hasChanges() {
        return hasChanges;
    }

    /** Brings the changes into force, and forgets any contents that came only in part. */
    Holdings beginRound() {
        for (Window window : windows) {
            if (window.isClosed) {
                Arrays.fill(byPage, window.firstPage, window.endPage, null);
                touched.clear(window.firstPage, window.endPage);
            } else if (!window.isLive) {
                erase(window);
            }
        }
        windows.addAll(requested);
        windows.removeIf(window -> window.isClosed);
        requested.clear();
        hasChanges = false;
        var live = new BitSet();
        for (Window window : windows) {
            Arrays.fill(byPage, window.firstPage, window.endPage, window);
            live.set(window.firstPage, window.endPage, window.isLive);
        }
        var whole = (BitSet) live.clone();
        whole.andNot(uncopied);
        return new Holdings((BitSet) claimed.clone(), live, whole);
    }

    /** The new windows have had all of their contents. */
    void endRound() {
        windows.forEach(window -> window.isLive = true);
    }

    /** Stores the puts of a batch. Of this member's own, it takes those with local copy. */
    void apply(int slot, int length, boolean isOwn) {
        if (!windows.isEmpty()) {
            scatter(slot, length, isOwn, true);
        }
    }

    /** Stores contents, which have the form of a batch, in the windows that wait for them. */
    void fill(int slot, int length) {
        scatter(slot, length, false, false);
    }

    void keepTouched(BitSet pages) {
        pages.and(touched);
    }

    MemorySegment page(int page) {
        return requireNonNull(byPage[page]).page(page);
    }

    private void scatter(int slot, int length, boolean isOwn, boolean isPut) {
        long end = Slots.at(slot) + length;
        for (long at = Slots.at(slot) + Batch.HEADER_BYTES; at < end; ) {
            long record = batches.get(Batch.NUMBER, at);
            if (!isOwn || Batch.hasLocalCopy(record)) {
                store(record, at + Batch.RECORD_HEADER_BYTES, isPut);
            }
            at += Batch.span(Batch.length(record));
        }
    }

    /** A put may cross from one window to the next, or to pages that are not mapped. */
    private void store(long record, long dataAt, boolean isPut) {
        int start = Batch.address(record);
        int end = start + Batch.length(record);
        for (int address = start; address < end; ) {
            Window window = byPage[of(address)];
            int next = Math.min(end, (window == null ? of(address) + 1 : window.endPage) * BYTES);
            if (window != null && window.isLive == isPut) {
                touched.set(of(address), of(next - 1) + 1);
                window.store(
                        window.offsetOf(address),
                        batches,
                        dataAt + address - start,
                        next - address);
            }
            address = next;
        }
    }

    private void erase(Window window) {
        for (int page = window.firstPage; page < window.endPage; page++) {
            if (touched.get(page)) {
                window.page(page).fill((byte) 0);
            }
        }
        touched.clear(window.firstPage, window.endPage);
    }
}
