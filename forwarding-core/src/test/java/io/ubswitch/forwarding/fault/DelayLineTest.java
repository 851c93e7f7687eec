package io.ubswitch.forwarding.fault;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DelayLineTest {
    @Test
    void keepsEveryPacketWholeAsItWrapsAndFills() {
        var random = new Random(1);
        var line = new DelayLine(MemorySegment.ofArray(new byte[1000]));
        Queue<byte[]> model = new ArrayDeque<>();
        int refused = 0;
        for (int step = 0; step < 20_000; step++) {
            if (random.nextBoolean()) {
                byte[] packet = new byte[random.nextInt(1, 200)];
                random.nextBytes(packet);
                if (line.add(MemorySegment.ofArray(packet), 0, packet.length, packet[0], step)) {
                    model.add(packet);
                } else {
                    assertThat(model.stream().mapToInt(held -> held.length + 16).sum())
                            .isGreaterThan(1000 - 2 * 216);
                    refused++;
                }
            } else if (!model.isEmpty()) {
                assertThat(line.headTag()).isEqualTo(model.peek()[0]);
                assertThat(
                                line.memory()
                                        .asSlice(line.headOffset(), line.headLength())
                                        .toArray(JAVA_BYTE))
                        .isEqualTo(model.remove());
                line.remove();
            }
            assertThat(line.isEmpty()).isEqualTo(model.isEmpty());
        }
        assertThat(refused).isPositive();
    }
}
