package io.ubswitch.fabric.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ShapesTest {
    @Test
    void eachShapeHasItsNodesAndLinks() {
        assertThat(sizeOf(Shapes.line(3, 2))).containsExactly(9, 2 + 6);
        assertThat(sizeOf(Shapes.ring(5, 1))).containsExactly(10, 5 + 5);
        assertThat(sizeOf(Shapes.ring(2, 1))).containsExactly(4, 1 + 2);
        assertThat(sizeOf(Shapes.leafSpine(4, 2, 3))).containsExactly(18, 8 + 12);
        assertThat(sizeOf(Shapes.fatTree(4))).containsExactly(16 + 20, 48);
        assertThat(sizeOf(Shapes.mesh(List.of(3, 4), 1))).containsExactly(24, 17 + 12);
        assertThat(sizeOf(Shapes.torus(List.of(3, 4), 1))).containsExactly(24, 24 + 12);
        assertThat(sizeOf(Shapes.fullMeshGrid(List.of(4, 4), 1))).containsExactly(32, 48 + 16);
    }

    @Test
    void portsOfAGridGoDimensionByDimensionAndThenToHosts() {
        Topology torus = Shapes.torus(List.of(3, 3), 1);
        int middle = 9 + 4;

        assertThat(torus.linkedPorts(middle).mapToObj(port -> torus.name(torus.peer(middle, port))))
                .containsExactly("s3", "s5", "s1", "s7", "h4");
    }

    @Test
    void removingALinkKeepsThePortNumbers() {
        Topology whole = Shapes.leafSpine(2, 2, 1);
        Topology cut = whole.without(whole.link(4, 0));

        assertThat(cut.linkedPorts(2)).containsExactly(1, 2);
        assertThat(cut.linkedPorts(4)).containsExactly(1);
    }

    @Test
    void impossibleSizesAreRefused() {
        assertThatThrownBy(() -> Shapes.fatTree(5)).hasMessageContaining("even number");
        assertThatThrownBy(() -> Shapes.ring(0, 1)).hasMessageContaining("at least 1, not 0");
        assertThatThrownBy(() -> Shapes.torus(List.of(1 << 30, 1 << 30, 1 << 30), 1 << 30))
                .hasMessage("a fabric has at most 32768 nodes");
        assertThatThrownBy(() -> Shapes.line(1, 1025)).hasMessageContaining("port 1024");
    }

    private static List<Integer> sizeOf(Topology topology) {
        return List.of(topology.nodeCount(), topology.links().size());
    }
}
