package io.ubswitch.endpoint.memory;

import io.ubswitch.status.Syndrome;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Which pages of a segment are present and writable: its part of the MATT (section 9.4). */
public final class Pages {
    public static final int BYTES = 4096;

    /** Each table has a bit for a page, so this keeps one to 32 MiB. */
    public static final long MAX_SEGMENT_BYTES = 1L << 40;

    /** The most faults that are being resolved together. Further ones come again. */
    private static final int MAX_OPEN_FAULTS = 64;

    /** Starts to back a run of pages, and later calls {@link #onResolved}. */
    public interface Pager {
        void onFault(int firstPage, int endPage);
    }

    private final BitSet readOnly = new BitSet(0);
    private final BitSet present = new BitSet(0);
    private final BitSet awaited = new BitSet(0);
    private final BitSet failed = new BitSet(0);
    private @Nullable Pager pager;
    private int openFaults;
    private boolean isResident = true;

    /** From now on each page is absent until the pager has backed it. */
    public void backOnDemand(Pager resolver) {
        pager = resolver;
    }

    public void onResolved(int firstPage, int endPage, boolean isBacked) {
        openFaults--;
        awaited.clear(firstPage, endPage);
        (isBacked ? present : failed).set(firstPage, endPage);
    }

    public void setWritable(long offset, long bytes, boolean isWritable) {
        readOnly.set(pageOf(offset), pageOf(offset + bytes - 1) + 1, !isWritable);
    }

    void setResident(boolean value) {
        isResident = value;
    }

    Syndrome check(boolean changes, long offset, long bytes) {
        int first = pageOf(offset);
        int end = pageOf(offset + bytes - 1) + 1;
        if (changes && firstOf(readOnly, first, end) < end) {
            return Syndrome.PAGE_READ_ONLY;
        }
        if (!isResident) {
            return Syndrome.PAGE_NOT_PRESENT;
        }
        return pager == null ? Syndrome.NONE : demand(pager, first, end);
    }

    private Syndrome demand(Pager resolver, int first, int end) {
        if (firstOf(failed, first, end) < end) {
            failed.clear(first, end); // The next access tries anew.
            return Syndrome.PAGE_FAULT_UNRESOLVED;
        }
        Syndrome result = Syndrome.NONE;
        for (int page = first; page < end; page++) {
            result = present.get(page) ? result : Syndrome.PAGE_NOT_PRESENT;
            if (isWanted(page) && openFaults < MAX_OPEN_FAULTS) {
                int runEnd = page + 1;
                while (runEnd < end && isWanted(runEnd)) {
                    runEnd++;
                }
                awaited.set(page, runEnd);
                openFaults++;
                resolver.onFault(page, runEnd);
            }
        }
        return result;
    }

    private boolean isWanted(int page) {
        return !present.get(page) && !awaited.get(page);
    }

    /** Unlike {@code nextSetBit}, it looks no further than the end. */
    private static int firstOf(BitSet pages, int first, int end) {
        int page = pages.isEmpty() ? end : first;
        while (page < end && !pages.get(page)) {
            page++;
        }
        return page;
    }

    private static int pageOf(long offset) {
        return (int) (Math.min(offset, MAX_SEGMENT_BYTES) / BYTES);
    }
}
