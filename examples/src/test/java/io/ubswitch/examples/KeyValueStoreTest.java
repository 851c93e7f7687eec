package io.ubswitch.examples;

import static io.ubswitch.examples.KeyValueStore.SLOT_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.Context;
import io.ubswitch.testkit.TestFabric;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class KeyValueStoreTest {
    @Test
    void getsSeeWhatWasPut() throws Exception {
        assertThat(Output.linesOf(KeyValueStore::main))
                .containsExactly(
                        "capital: Lima",
                        "river: none",
                        "200 of 200 values were whole while the owner kept writing");
    }

    @Test
    void aGetWaitsOutAHalfWrittenSlotOnItsWay() throws Exception {
        try (var fabric = TestFabric.start()) {
            Context server = fabric.endpoint();
            var owner = new KeyValueStore.Owner(server);
            var reader = new KeyValueStore.Reader(fabric.endpoint(), server.cna());
            owner.put("Aa", "old".repeat(30));
            owner.put("BB", "has the same hash");
            assertThat(reader.get("BB")).contains("has the same hash");
            byte[] newer = new KeyValueStore.Slot("Aa", "new".repeat(30)).encode();
            long offset = KeyValueStore.offsetOf("Aa", 0);

            MemorySegment.copy(newer, 0, owner.table, JAVA_BYTE, offset, SLOT_BYTES / 2);
            var get = new FutureTask<>(() -> reader.get("Aa"));
            Thread.startVirtualThread(get);
            assertThatThrownBy(() -> get.get(100, TimeUnit.MILLISECONDS))
                    .isInstanceOf(TimeoutException.class);
            MemorySegment.copy(newer, 0, owner.table, JAVA_BYTE, offset, SLOT_BYTES);

            assertThat(get.get()).contains("new".repeat(30));
        }
    }
}
