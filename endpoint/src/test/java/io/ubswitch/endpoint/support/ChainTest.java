package io.ubswitch.endpoint.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChainTest {
    @Test
    void itAgreesWithAList() {
        var random = new Random(1);
        var chain = new Chain<Integer>();
        var nodes = IntStream.range(0, 5).mapToObj(Chain.Node::new).toList();
        List<Integer> model = new ArrayList<>();
        for (int step = 0; step < 1000; step++) {
            Integer item = random.nextInt(nodes.size());
            if (random.nextBoolean() && !model.contains(item)) {
                chain.add(nodes.get(item));
                model.add(item);
            } else if (random.nextInt(4) == 0 && !model.isEmpty()) {
                assertThat(chain.removeFirst()).isEqualTo(model.removeFirst());
            } else {
                chain.remove(nodes.get(item));
                model.remove(item);
            }
            assertThat(chain.items()).isEqualTo(model).hasSize(chain.size());
        }
    }
}
