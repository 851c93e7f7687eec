package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Jfs;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/**
 * A holder's cache, and the Reads and Writebacks between it and the Home. Each kind has a send
 * queue of its own, so that a Writeback waits for nothing (section 8.2.7).
 */
final class Transfers {
    private final Terms terms;
    private final RemoteSegment window;
    private final Segment cache;
    private final Jfs readQueue;
    private final Jfs writebackQueue;
    private final Outbox reads;
    private final Outbox writebacks;
    private final int[] unfinishedByRange;

    Transfers(Context context, Jfc completions, RemoteJetty home, Admission admission) {
        terms = admission.terms();
        window =
                home.segmentAt(
                        admission.tokenId(),
                        admission.address(),
                        terms.length(),
                        admission.token());
        cache = context.reserve(terms.length()).register();
        readQueue = context.jetty(completions).createJfs();
        writebackQueue = context.jetty(completions).createJfs();
        reads = new Outbox(readQueue);
        writebacks = new Outbox(writebackQueue);
        unfinishedByRange = new int[terms.rangeCount()];
    }

    MemorySegment cache() {
        return cache.memory();
    }

    void fetch(int range) {
        long start = terms.startOf(range);
        long bytes = terms.endOf(range) - start;
        unfinishedByRange[range]++;
        reads.add(queue -> queue.postRead(range, cache, start, window, start, bytes));
    }

    /** Sends one Writeback for each run of lines. */
    void writeBack(int range, BitSet lines) {
        for (int first = lines.nextSetBit(0); first >= 0; ) {
            int end = lines.nextClearBit(first);
            long start = offsetOf(range, first);
            long bytes = offsetOf(range, end) - start;
            unfinishedByRange[range]++;
            writebacks.add(
                    queue ->
                            queue.postWrite(
                                    range, cache, start, window, start, bytes, Jfs.WRITEBACK));
            first = lines.nextSetBit(end);
        }
    }

    boolean owns(Completion completion) {
        return completion.jettyId() == readQueue.id()
                || completion.jettyId() == writebackQueue.id();
    }

    /** Takes a success, and returns whether it was the last for the range that is its id. */
    boolean take(Completion completion) {
        (completion.jettyId() == readQueue.id() ? reads : writebacks).onCompletion();
        return --unfinishedByRange[(int) completion.id()] == 0;
    }

    void close() {
        readQueue.close();
        writebackQueue.close();
        cache.close();
    }

    private long offsetOf(int range, int line) {
        return Math.min(terms.endOf(range), terms.startOf(range) + (long) line * Terms.LINE_BYTES);
    }
}
