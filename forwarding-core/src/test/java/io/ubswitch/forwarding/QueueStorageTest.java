package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.queue.PagePool;
import io.ubswitch.forwarding.queue.QueueSettings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The limit of 16 GiB, with stand-ins for that much memory. */
class QueueStorageTest {
    private static final long GIB = 1L << 30;

    private final List<Long> hugeRequests = new ArrayList<>();

    @Test
    void queuesThatCouldHoldMoreGet16GibAndDropWhatDoesNotFit() {
        var bench = new Bench();
        bench.memory =
                (bytes, alignment) -> {
                    if (bytes >= GIB) {
                        hugeRequests.add(bytes);
                    }
                    return Arena.ofAuto().allocate(bytes >= GIB ? 64 << 10 : bytes, alignment);
                };
        Host source = bench.rawHost();
        Host sink = bench.rawHost();
        sink.queues =
                new QueueSettings(1 << 30, List.of(), Map.of(), Bench.QUEUES.marking(), 8_000_000);
        bench.start();

        source.send(100, _ -> frame().length(1024).to(sink.cna()));
        bench.run(200 * MS);

        assertThat(hugeRequests).containsExactly(16 * GIB);
        assertThat(sink.received).as("one at once, and two pages of 31").hasSize(63);
        assertThat(sink.drops()).isEqualTo(Map.of(DropReason.QUEUE_FULL, 37L));
        bench.assertAtRest();
    }

    @Test
    void aPoolThatGrowsDoublesUpTo16Gib() {
        SegmentAllocator addressesOnly =
                (bytes, _) -> {
                    hugeRequests.add(bytes);
                    return MemorySegment.NULL.reinterpret(bytes);
                };
        var pool = new PagePool(5 * GIB, addressesOnly);

        pool.reserve(6 * GIB, addressesOnly).run();
        pool.reserve(11 * GIB, addressesOnly).run();

        assertThat(hugeRequests).containsExactly(5 * GIB, 10 * GIB, 16 * GIB);
    }
}
