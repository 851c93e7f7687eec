package io.ubswitch.cli.demo;

import static io.ubswitch.deploy.fuzz.Invariants.check;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * What the demo's initiator asks of its target. Only an {@link IOException} may be thrown, and the
 * blocks of an order that is accepted fit the target.
 */
public final class OrderFuzz implements FuzzTarget {
    private final MemorySegment memory = Arena.ofAuto().allocate(Order.BYTES, Integer.BYTES);

    @Override
    public List<byte[]> seeds() {
        new Order(Order.Kind.CHECK, 1, 4096, Target.MAX_BLOCKS).write(memory);
        return List.of(memory.toArray(JAVA_BYTE));
    }

    @Override
    public boolean accepts(byte[] input) {
        memory.copyFrom(MemorySegment.ofArray(Arrays.copyOf(input, Order.BYTES)));
        try {
            Order order = Order.read(memory);
            check(order.blocks() >= 0 && order.blocks() <= Target.MAX_BLOCKS, "the receives fit");
            long bytes = (long) order.blocks() * order.blockBytes();
            check(bytes >= 0 && bytes <= Target.MEMORY_BYTES, "the blocks fit");
            return true;
        } catch (IOException _) {
            return false;
        }
    }
}
