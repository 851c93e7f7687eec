package io.ubswitch.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.ubswitch.wire.network.Icrc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocationTest {
    private static final int FRAMES_PER_ROUND = 10_000;
    private static final int MAX_ROUNDS = 20;

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final FrameParser parser = new FrameParser();
    private final Icrc icrc = new Icrc();

    @ParameterizedTest(name = "{0} buffers")
    @ValueSource(ints = {1, 100})
    void sealingCheckingAndParsingAllocateNothingOnceWarm(int bufferCount) {
        String headers = Hex.plain(Frames.CNA24_WRITE).substring(8, 2 * 58);
        MemorySegment frame = Hex.bytes(Frames.withLph(7, headers + "ab".repeat(4096 + 4)));
        try (var arena = Arena.ofShared()) {
            var buffers = new MemorySegment[bufferCount];
            Arrays.setAll(buffers, _ -> arena.allocate(frame.byteSize()).copyFrom(frame));

            long allocated = -1;
            for (int round = 0; round < MAX_ROUNDS && allocated != 0; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                int good = handle(buffers, (int) frame.byteSize());
                allocated = threads.getCurrentThreadAllocatedBytes() - before;
                assertThat(good).isEqualTo(FRAMES_PER_ROUND);
            }
            assertThat(allocated).isZero();
        }
    }

    private int handle(MemorySegment[] buffers, int length) {
        int good = 0;
        for (int i = 0; i < FRAMES_PER_ROUND; i++) {
            MemorySegment buffer = buffers[i % buffers.length];
            icrc.seal(buffer, 0, length);
            if (icrc.isValid(buffer, 0, length)
                    && parser.parse(buffer, 0, length) == ParseResult.OK) {
                good++;
            }
        }
        return good;
    }
}
