package io.ubswitch.fabric.routing;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.ubswitch.fabric.topology.Shapes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class TablesTest {
    @Test
    void aFabricWithTooManyRoutesIsRefusedBeforeAnyIsStored() {
        var ring = Shapes.ring(12_248, 1); // Each switch has a route to twice as many nodes.

        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Tables(ring))
                .withMessageContaining("limit of 300000000 routes");
    }
}
