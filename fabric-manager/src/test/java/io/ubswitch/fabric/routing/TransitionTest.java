package io.ubswitch.fabric.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.fabric.topology.Shapes;
import io.ubswitch.fabric.topology.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class TransitionTest {
    @Test
    void equalTablesNeedNothing() {
        Topology tree = Shapes.fatTree(4);

        assertThat(
                        Transition.between(
                                installed(RoutingEngine.DEFAULT.route(tree)),
                                RoutingEngine.DEFAULT.route(tree)))
                .matches(Transition::isEmpty);
    }

    /** Links are drained, so the old routes still work while they are replaced. */
    @Test
    void everyMomentOfAChangeIsCompleteAndFreeOfLoopsAndDeadlock() {
        int moments = 0;
        for (int seed = 0; seed < 60; seed++) {
            var random = new Random(seed);
            Topology whole = Fabrics.random(random);
            Tables running =
                    copyOnto(
                            whole,
                            RoutingEngine.DEFAULT.route(
                                    Fabrics.damaged(whole, seed % 2 * 5, random)));
            Tables next =
                    RoutingEngine.DEFAULT.route(Fabrics.damaged(whole, (seed + 1) % 2 * 5, random));
            for (Runnable step : steps(running, next, random)) {
                step.run();
                assertThat(FabricCheck.of(running)).as("seed %d", seed).matches(Findings::isSound);
                moments++;
            }
            assertThat(Transition.between(installed(running), next)).matches(Transition::isEmpty);
        }
        assertThat(moments).isGreaterThan(300);
    }

    @Test
    void routesToANodeThatIsCutOffGoLast() {
        Topology whole = Shapes.ring(4, 1);
        Tables next = RoutingEngine.DEFAULT.route(whole.without(whole.link(0, 0)));
        Transition transition =
                Transition.between(installed(RoutingEngine.DEFAULT.route(whole)), next);

        assertThat(transition.routes().getLast())
                .hasSize(4)
                .allSatisfy((_, destinations) -> assertThat(destinations).hasToString("{0}"));
    }

    private static List<Runnable> steps(Tables running, Tables next, Random random) {
        Transition transition = Transition.between(installed(running), next);
        List<Runnable> steps =
                new ArrayList<>(shuffled(transition.widen(), running::setUpPorts, random));
        for (Map<Integer, BitSet> stage : transition.routes()) {
            steps.addAll(
                    shuffled(
                            stage,
                            (node, all) ->
                                    all.stream()
                                            .forEach(
                                                    to ->
                                                            running.setChoice(
                                                                    node,
                                                                    to,
                                                                    next.choice(node, to))),
                            random));
        }
        steps.addAll(shuffled(transition.narrow(), running::setUpPorts, random));
        return steps;
    }

    private static List<Runnable> shuffled(
            Map<Integer, BitSet> stage, BiConsumer<Integer, BitSet> install, Random random) {
        List<Runnable> steps = new ArrayList<>();
        stage.forEach((node, bits) -> steps.add(() -> install.accept(node, bits)));
        Collections.shuffle(steps, random);
        return steps;
    }

    private static Tables copyOnto(Topology topology, Tables original) {
        var copy = new Tables(topology);
        for (int node : topology.nodes().toArray()) {
            copy.setUpPorts(node, original.upPorts(node));
            topology.nodes().forEach(to -> copy.setChoice(node, to, original.choice(node, to)));
        }
        return copy;
    }

    private static Transition.Installed installed(Tables tables) {
        return new Transition.Installed() {
            @Override
            public Choice choice(int node, int destination) {
                return tables.choice(node, destination);
            }

            @Override
            public BitSet upPorts(int node) {
                return tables.upPorts(node);
            }
        };
    }
}
