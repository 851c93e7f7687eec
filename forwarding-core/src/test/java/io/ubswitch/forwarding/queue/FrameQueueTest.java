package io.ubswitch.forwarding.queue;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.link.Lph;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameQueueTest {
    private static final int BYTES = 1 << 20;

    private final PagePool pool = new PagePool(PagePool.bytesFor(BYTES, 1), Arena.ofAuto());
    private final FrameQueue queue = new FrameQueue(pool);

    @Property(tries = 20, seed = "20261225")
    void givesBackWhatWentInAndThenEveryPage(@ForAll long seed) {
        var random = new Random(seed);
        Queue<byte[]> model = new ArrayDeque<>();
        for (int step = 0; step < 1000 || !model.isEmpty(); step++) {
            if (step < 1000 && (model.isEmpty() || random.nextInt(9) < 5)) {
                byte[] frame = new byte[random.nextInt(5, Lph.MAX_FRAME_LENGTH + 1)];
                random.nextBytes(frame);
                if (queue.add(MemorySegment.ofArray(frame), 0, frame.length, tagOf(frame))) {
                    model.add(frame);
                }
            } else {
                byte[] frame = model.remove();
                MemorySegment head = queue.memory().asSlice(queue.headOffset(), queue.headLength());
                assertThat(head.toArray(JAVA_BYTE)).isEqualTo(frame);
                assertThat(queue.headTag()).isEqualTo(tagOf(frame));
                queue.remove();
            }
        }
        assertThat(pool.pagesInUse()).isZero();
    }

    /** The shortest routable frame, and the lengths that waste most of a page. */
    @ParameterizedTest
    @ValueSource(ints = {12, 8182, 8190, Lph.MAX_FRAME_LENGTH})
    void aPoolHoldsWhatItWasSizedForAndThenRefuses(int length) {
        MemorySegment frame = MemorySegment.ofArray(new byte[length]);
        long accepted = 0;
        while (queue.add(frame, 0, length, 0)) {
            accepted += length;
        }
        assertThat(queue.bytes()).isEqualTo(accepted).isGreaterThanOrEqualTo(BYTES);
    }

    private static long tagOf(byte[] frame) {
        return (1L << 48) - frame.length;
    }
}
