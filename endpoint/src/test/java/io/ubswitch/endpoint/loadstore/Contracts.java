package io.ubswitch.endpoint.loadstore;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;

/** What every kind of {@link FabricMemory} must do. */
final class Contracts {
    private Contracts() {}

    static void checkAtomics(FabricMemory memory, long offset) throws Exception {
        memory.putLong(offset, 0x7_FFFF_FFFFL);
        assertThat(memory.getAndAddInt(offset, 2)).isEqualTo(-1);
        assertThat(memory.getAndSetInt(offset, -5)).isEqualTo(1);
        assertThat(memory.compareAndExchangeInt(offset, 5, 9)).isEqualTo(-5);
        assertThat(memory.compareAndExchangeInt(offset, -5, -1)).isEqualTo(-5);
        assertThat(memory.getAndAddLong(offset, 1)).isEqualTo(0x7_FFFF_FFFFL);
        assertThat(memory.getAndSetLong(offset, 0b1100)).isEqualTo(0x8_0000_0000L);
        assertThat(memory.getAndBitwiseAndLong(offset, 0b0110)).isEqualTo(0b1100);
        assertThat(memory.getAndBitwiseOrLong(offset, 0b0101)).isEqualTo(0b0100);
        assertThat(memory.getAndBitwiseXorLong(offset, 0b0011)).isEqualTo(0b0101);
        assertThat(memory.compareAndExchangeLong(offset, 0, 1)).isEqualTo(0b0110);
        assertThat(memory.compareAndExchangeLong(offset, 0b0110, -2)).isEqualTo(0b0110);
        assertThat(memory.getLong(offset)).isEqualTo(-2);
    }

    /** Stores and loads at random in memory that holds zeros, and returns what it should hold. */
    static byte[] checkBulk(FabricMemory memory, Random random) throws Exception {
        byte[] model = new byte[(int) memory.length()];
        byte[] noise = new byte[model.length + 100];
        random.nextBytes(noise);
        for (int round = 0; round < 200; round++) {
            int most = Math.min(model.length, 2 << random.nextInt(round % 10 == 0 ? 22 : 12));
            int bytes = random.nextInt(most + 1);
            int room = model.length - bytes;
            int offset =
                    switch (random.nextInt(3)) {
                        case 0 -> Math.min(room, random.nextInt(130));
                        case 1 -> Math.max(0, room - random.nextInt(130));
                        default -> random.nextInt(room + 1);
                    };
            if (random.nextBoolean()) {
                int from = random.nextInt(100);
                memory.put(offset, MemorySegment.ofArray(noise), from, bytes);
                System.arraycopy(noise, from, model, offset, bytes);
            } else {
                byte[] loaded = new byte[bytes + 5];
                memory.get(offset, MemorySegment.ofArray(loaded), 5, bytes);
                assertThat(Arrays.mismatch(loaded, 5, 5 + bytes, model, offset, offset + bytes))
                        .as("the first wrong byte of %d at %d", bytes, offset)
                        .isEqualTo(-1);
            }
        }
        return model;
    }

    static void checkNoAllocation(FabricMemory memory) throws Exception {
        var bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        MemorySegment buffer = MemorySegment.ofArray(new byte[200]);
        int rounds = 200;
        long bytes = Long.MAX_VALUE;
        for (int attempt = 0; attempt < 500 && bytes > 0; attempt++) {
            long before = bean.getCurrentThreadAllocatedBytes();
            for (int round = 0; round < rounds; round++) {
                memory.putInt(8, memory.getInt(8) + 1);
                memory.getAndAddLong(16, 1);
                memory.put(70, buffer);
                memory.get(70, buffer);
            }
            bytes = bean.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(bytes).isZero();
    }
}
