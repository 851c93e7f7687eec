package io.ubswitch.fabric.routing;

import static io.ubswitch.fabric.routing.Fabrics.names;
import static io.ubswitch.fabric.routing.Fabrics.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.fabric.routing.Findings.Cause;
import io.ubswitch.fabric.routing.Findings.DeadEnd;
import io.ubswitch.fabric.topology.Shapes;
import io.ubswitch.fabric.topology.Topology;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FabricCheckTest {
    /** h0, h1 and h2 on s0, s1 and s2. The ports of s1 lead to s0, s2 and h1. */
    private final Topology line = Shapes.line(3, 1);

    private final Tables tables = RoutingEngine.MIN_HOP.route(line);
    private final int middle = node(line, "s1");

    @Test
    void minimumHopOnARingHasACreditLoop() {
        Topology ring = Shapes.ring(6, 1);
        Findings findings = FabricCheck.of(RoutingEngine.MIN_HOP.route(ring));

        assertThat(findings.unreachablePairs()).isZero();
        assertThat(names(ring, findings.creditLoop()))
                .containsExactly("s0>s1", "s1>s2", "s2>s3", "s3>s4", "s4>s5", "s5>s0");
        assertThat(findings.isSound()).isFalse();
    }

    @Test
    void aMissingRouteIsShownWithThePathToIt() {
        tables.setChoice(middle, 2, Choice.NONE);
        Findings findings = FabricCheck.of(tables);
        DeadEnd example = findings.deadEnd().orElseThrow();

        assertThat(findings.pairs()).isEqualTo(6);
        assertThat(findings.unreachablePairs()).isEqualTo(2);
        assertThat(names(line, example.path())).containsExactly("h0>s0", "s0>s1");
        assertThat(example.cause()).isEqualTo(Cause.NO_ROUTE);
    }

    @Test
    void onePortToTheWrongHostIsEnoughAlsoAsADetour() {
        tables.setChoice(middle, 2, Choice.of(new int[] {1, 2}, new int[] {1, 5}));
        DeadEnd example = FabricCheck.of(tables).deadEnd().orElseThrow();

        assertThat(names(line, example.path())).containsExactly("h0>s0", "s0>s1", "s1>h1");
        assertThat(example.cause()).isEqualTo(Cause.WRONG_HOST);
    }

    @Test
    void aPortWithoutALinkMattersOnlyIfThereIsNoOther() {
        tables.setChoice(middle, 2, Choice.of(1, 9));
        assertThat(FabricCheck.of(tables).isSound()).isTrue();

        tables.setChoice(middle, 2, Choice.of(9));
        assertThat(FabricCheck.of(tables).deadEnd().orElseThrow().cause()).isEqualTo(Cause.NO_LINK);
    }

    @Test
    void aLoopIsShownLinkByLink() {
        tables.setChoice(middle, 2, Choice.of(0, 1));
        Findings findings = FabricCheck.of(tables);

        assertThat(names(line, findings.loop().orElseThrow().links()))
                .containsExactly("s0>s1", "s1>s0");
        assertThat(findings.unreachablePairs()).isEqualTo(2);
    }

    @Test
    void aLoopInTheRoutesToASwitchCountsToo() {
        tables.setChoice(middle, node(line, "s2"), Choice.of(0));
        Findings findings = FabricCheck.of(tables);

        assertThat(findings.loop().orElseThrow().destination()).isEqualTo(node(line, "s2"));
        assertThat(findings.isSound()).isFalse();
    }

    @Test
    void aPathThatNeedsASeventeenthLaneFails() {
        Topology sixteenTurns = Shapes.line(18, 1);
        Tables steep = RoutingEngine.MIN_HOP.route(sixteenTurns);
        for (int node = node(sixteenTurns, "s1"); node <= node(sixteenTurns, "s16"); node++) {
            steep.setUpPorts(node, BitSet.valueOf(new long[] {0b11}));
        }

        assertThat(FabricCheck.of(steep).laneSteps()).isEqualTo(16);
        assertThat(FabricCheck.of(steep).isSound()).isFalse();
    }

    @Test
    void agreesWithTryingEveryPath() {
        int deadlocks = 0;
        int incomplete = 0;
        for (int seed = 0; seed < 300; seed++) {
            var random = new Random(seed);
            Topology topology = Fabrics.random(random);
            RoutingEngine engine = RoutingEngine.values()[seed % RoutingEngine.values().length];
            Tables spoilt = engine.route(topology);
            for (int i = random.nextInt(6); i > 0; i--) {
                int node = random.nextInt(topology.nodeCount());
                spoilt.setUpPorts(node, new BitSet());
                spoilt.setChoice(node, random.nextInt(topology.nodeCount()), Choice.NONE);
            }
            Findings findings = FabricCheck.of(spoilt);
            var paths = new EveryPath(spoilt);

            assertThat(findings.unreachablePairs())
                    .as("seed %d", seed)
                    .isEqualTo(paths.unreachablePairs);
            assertThat(!findings.creditLoop().isEmpty())
                    .as("seed %d", seed)
                    .isEqualTo(paths.canDeadlock());
            assertThat(findings.deadEnd().isPresent()).isEqualTo(paths.unreachablePairs > 0);
            if (paths.unreachablePairs == 0) {
                assertThat(findings.laneSteps()).as("seed %d", seed).isEqualTo(paths.mostLaneSteps);
            }
            deadlocks += paths.canDeadlock() ? 1 : 0;
            incomplete += paths.unreachablePairs > 0 ? 1 : 0;
        }
        assertThat(deadlocks).isGreaterThan(20);
        assertThat(incomplete).isGreaterThan(20);
    }
}
