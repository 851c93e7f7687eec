package io.ubswitch.endpoint.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntMapTest {
    @ParameterizedTest(name = "{0} keys")
    @ValueSource(ints = {3, 20, 2000})
    void agreesWithAHashMap(int keyCount) {
        var random = new Random(keyCount);
        int[] keys = random.ints(keyCount).toArray();
        var map = new IntMap<Integer>();
        Map<Integer, Integer> model = new HashMap<>();
        for (int step = 0; step < 20_000; step++) {
            int key = keys[random.nextInt(keyCount)];
            assertThat(map.get(key)).isEqualTo(model.get(key));
            if (random.nextBoolean()) {
                map.put(key, step);
                model.put(key, step);
            } else {
                map.remove(key);
                model.remove(key);
            }
        }
        assertThat(map.size()).isEqualTo(model.size());
        assertThat(map.values()).containsExactlyInAnyOrderElementsOf(model.values());
    }

    @Test
    void idsWrapAroundThoseInUseAndTheTableHasALimit() {
        var table = new IdTable<Integer>("things", 1024, (1 << 20) - 1, 0);
        assertThat(table.add(id -> id)).isEqualTo(1024);
        for (int id = 1025; id < 1 << 20; id++) {
            table.remove(table.add(given -> given));
        }
        assertThat(table.add(id -> id)).isEqualTo(1025);

        for (int count = 2; count < IdTable.MAX_ENTRIES; count++) {
            table.add(id -> id);
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> table.add(id -> id))
                .withMessageContaining("65536 things");
    }
}
