package io.ubswitch.endpoint;

import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** Gives pages of a segment their contents when a peer first uses them. */
@FunctionalInterface
public interface PageFaultHandler {
    /**
     * Runs on a virtual thread, beside other calls for other pages, while the peer retries. If it
     * throws, the access is refused, and a later one calls it again. Closing the segment waits up
     * to 10 s for it; closing the context does not.
     *
     * @param pages whole pages of 4 KiB, counted from the segment's start; the last may be short
     * @param offset where they lie in the segment
     */
    void fill(MemorySegment pages, long offset) throws IOException;
}
