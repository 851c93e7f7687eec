package io.ubswitch.perf.soak.load;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.Context;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.TwoHosts;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class RangeTest {
    @Test
    void aReadMustStoreExactlyTheModelsBytes() throws IOException {
        try (Lab lab = Lab.open();
                Context context =
                        lab.onFreePorts(ports -> TwoHosts.direct(ports).a().context().open())) {
            var range = new Range(context, 0, 64);
            MemorySegment read = range.in().memory();
            range.model().fill((byte) 7);
            range.blank(4);
            assertThat(range.difference(10, 4)).contains("byte 10 is 0xa5, not 0x07");

            read.asSlice(0, 4).fill((byte) 7);
            assertThat(range.difference(10, 4)).isEmpty();

            read.set(JAVA_BYTE, 4, (byte) 7);
            assertThat(range.difference(10, 4)).contains("a Read stored past its end");
        }
    }
}
