package io.ubswitch.fabric.routing;

import static io.ubswitch.fabric.routing.Fabrics.node;
import static io.ubswitch.fabric.routing.RoutingEngine.DIMENSION_ORDER;
import static io.ubswitch.fabric.routing.RoutingEngine.FAT_TREE;
import static io.ubswitch.fabric.routing.RoutingEngine.LAYERED;
import static io.ubswitch.fabric.routing.RoutingEngine.MIN_HOP;
import static io.ubswitch.fabric.routing.RoutingEngine.UP_DOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.fabric.topology.Shapes;
import io.ubswitch.fabric.topology.Topology;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

class RoutingEngineTest {
    @ParameterizedTest
    @EnumSource(names = "MIN_HOP", mode = Mode.EXCLUDE)
    void isSoundOnEveryShapeAlsoWithLinksRemoved(RoutingEngine engine) {
        var random = new Random(1);
        for (Topology shape : Fabrics.SHAPES) {
            for (int cuts : new int[] {0, 1, 4, 16}) {
                Findings findings =
                        FabricCheck.of(engine.route(Fabrics.damaged(shape, cuts, random)));
                assertThat(findings).matches(Findings::isSound);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = "MIN_HOP", mode = Mode.EXCLUDE)
    void isSoundOnAnyGraph(RoutingEngine engine) {
        for (int seed = 0; seed < 100; seed++) {
            var paths = new EveryPath(engine.route(Fabrics.random(new Random(seed))));
            assertThat(paths.unreachablePairs).as("seed %d", seed).isZero();
            assertThat(paths.canDeadlock()).as("seed %d", seed).isFalse();
            if (engine == UP_DOWN) {
                assertThat(paths.mostLaneSteps).as("seed %d", seed).isZero();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void switchesAreReachedToo(RoutingEngine engine) {
        Topology tree = Shapes.fatTree(4);
        Tables tables = engine.route(tree);

        assertThat(tree.nodes())
                .allMatch(
                        from ->
                                tree.nodes()
                                        .allMatch(
                                                to ->
                                                        tables.choice(from, to).isEmpty()
                                                                == (from == to)));
    }

    @ParameterizedTest
    @EnumSource(names = "DIMENSION_ORDER", mode = Mode.EXCLUDE)
    void usesEveryPathOfAFatTreeOnOneLane(RoutingEngine engine) {
        Topology tree = Shapes.fatTree(4);
        Tables tables = engine.route(tree);

        assertThat(tables.choice(node(tree, "edge3"), 15)).isEqualTo(Choice.of(0, 1));
        assertThat(tables.choice(node(tree, "agg2"), 15)).isEqualTo(Choice.of(1, 3));
        assertThat(tables.choice(node(tree, "core3"), 15)).isEqualTo(Choice.of(3));
        assertThat(FabricCheck.of(tables).laneSteps()).isZero();
    }

    @Test
    void minimumHopHasCostedDetours() {
        Topology mesh = Shapes.fullMeshGrid(List.of(4), 1);

        assertThat(MIN_HOP.route(mesh).choice(node(mesh, "s0"), 2))
                .hasToString("[0 at 2, 1, 2 at 2]");
    }

    @Test
    void onARingUpDownPaysWithHopsAndLayeredWithALane() {
        var upDown = new EveryPath(UP_DOWN.route(Shapes.ring(7, 1)));
        var layered = new EveryPath(LAYERED.route(Shapes.ring(7, 1)));

        assertThat(List.of(upDown.mostHops, upDown.mostLaneSteps)).containsExactly(2 + 5, 0);
        assertThat(List.of(layered.mostHops, layered.mostLaneSteps)).containsExactly(2 + 3, 1);
    }

    @Test
    void aFatTreeGoesThroughAThirdLeafOnlyWhenTwoShareNoSpine() {
        Topology whole = Shapes.leafSpine(3, 2, 1);
        Topology one = whole.without(whole.link(node(whole, "leaf0"), 0));
        Topology two = one.without(one.link(node(whole, "leaf1"), 1));

        assertThat(FabricCheck.of(FAT_TREE.route(one)).laneSteps()).isZero();
        assertThat(FabricCheck.of(FAT_TREE.route(two)).laneSteps()).isOne();
    }

    @Test
    void dimensionOrderFinishesARowFirstAndNeedsLanesOnlyOnATorus() {
        Topology mesh = Shapes.mesh(List.of(3, 3), 1);
        Tables tables = DIMENSION_ORDER.route(mesh);
        int corner = node(mesh, "s6");

        assertThat(mesh.name(mesh.peer(corner, tables.choice(corner, 2).port(0)))).isEqualTo("s7");
        assertThat(tables.choice(corner, 2).count()).isOne();
        assertThat(FabricCheck.of(tables).laneSteps()).isZero();
        assertThat(laneSteps(DIMENSION_ORDER, Shapes.fullMeshGrid(List.of(4, 4), 1))).isZero();
        assertThat(laneSteps(DIMENSION_ORDER, Shapes.torus(List.of(5, 5), 1))).isBetween(1, 3);
    }

    @Test
    void namesAreReadLoosely() {
        assertThat(RoutingEngine.named("Up/Down")).isEqualTo(UP_DOWN);
        assertThat(RoutingEngine.named("ftree")).isEqualTo(FAT_TREE);
        assertThatThrownBy(() -> RoutingEngine.named("shortest"))
                .hasMessage(
                        "'shortest' is not a routing engine; use min-hop, up-down, fat-tree,"
                                + " dimension-order, layered");
        assertThat(RoutingEngine.labels().stream().map(RoutingEngine::named))
                .containsExactly(RoutingEngine.values());
    }

    private static int laneSteps(RoutingEngine engine, Topology topology) {
        return FabricCheck.of(engine.route(topology)).laneSteps();
    }
}
