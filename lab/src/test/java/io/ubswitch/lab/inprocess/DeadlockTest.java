package io.ubswitch.lab.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.fabric.routing.FabricCheck;
import io.ubswitch.fabric.routing.RoutingEngine;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.lab.plan.Routes;
import io.ubswitch.lab.read.Overrides;
import io.ubswitch.lab.read.Plans;
import io.ubswitch.lab.run.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Saturates fabrics whose buffers are as small as they can be. */
class DeadlockTest {
    private static final String LAB =
            """
            topology: %s
            settings: {routing: %s, buffer: 20KiB, spray: %s}
            workload: {pattern: all-to-all, size: %s}
            events: [%s]
            """;

    @Test
    void minimumHopOnARingDeadlocks() throws IOException {
        Result result = Labs.run(LAB.formatted("ring:8", "min-hop", false, "128KiB", ""));

        assertThat(result.deadlock())
                .extracting(port -> result.plan().nameOf(port.node()))
                .containsExactlyInAnyOrder("s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7");
        assertThat(result.tasks())
                .anyMatch(task -> task.error().equals("the fabric is deadlocked"));
        assertThat(result.totals().drops()).isEmpty();
        assertThat(result.durationNs()).isLessThan(1_000_000);
    }

    @ParameterizedTest
    @CsvSource({"layered", "up-down", "dimension-order"})
    void theOtherEnginesPassWhereItDoes(String engine) throws IOException {
        requireNoLoss(Labs.succeed(LAB.formatted("ring:8", engine, false, "128KiB", "")));
    }

    @ParameterizedTest
    @MethodSource("cases")
    @Tag("long")
    void eachEnginePassesOnEveryTopologyWithLinksRemoved(
            String engine, String topology, int removed) throws IOException {
        for (boolean sprays : List.of(false, true)) {
            requireNoLoss(
                    Labs.succeed(
                            LAB.formatted(
                                    topology, engine, sprays, "64KiB", cuts(topology, removed))));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "fat-tree, fat-tree:4",
        "dimension-order, torus:4x3",
        "layered, full-mesh:3x3",
        "up-down, mesh:3x3"
    })
    void eachEnginePassesOnItsTopologyWithLinksRemoved(String engine, String topology)
            throws IOException {
        requireNoLoss(
                Labs.succeed(LAB.formatted(topology, engine, true, "32KiB", cuts(topology, 3))));
    }

    @Test
    void theLastPriorityLeavesLanesFreeForValleys() throws IOException {
        requireNoLoss(
                Labs.succeed(
                        "{topology: 'torus:4x4', workload: {pattern: all-to-all, size: 1, priority:"
                                + " 15}}"));
    }

    @Test
    void routesThatNeedMoreLanesThanTheLinksHaveAreRefused() throws IOException {
        String lab =
                "{topology: 'ring:8', settings: {lanes: 1, routing: %s}, workload: {pattern:"
                        + " all-to-all, size: 1}}";

        assertThatThrownBy(() -> Labs.run(lab.formatted("layered")))
                .hasMessageContaining("need 2 lanes, and the links have 1");
        requireNoLoss(Labs.succeed(lab.formatted("up-down")));
    }

    static Stream<Arguments> cases() {
        return Stream.of("layered", "up-down", "fat-tree", "dimension-order")
                .flatMap(
                        engine ->
                                Stream.of(
                                                "ring:9,hosts=2",
                                                "leaf-spine:4x3,hosts=4",
                                                "fat-tree:4",
                                                "mesh:4x4",
                                                "torus:5x5",
                                                "full-mesh:4x4")
                                        .flatMap(
                                                topology ->
                                                        Stream.of(0, 6)
                                                                .map(
                                                                        removed ->
                                                                                Arguments.of(
                                                                                        engine,
                                                                                        topology,
                                                                                        removed))));
    }

    private static void requireNoLoss(Result result) {
        assertThat(result.totals().drops()).isEmpty();
    }

    /** Up to so many links, at random, that leave every host in reach of every other. */
    private static String cuts(String generator, int count) throws IOException {
        Topology whole = Routes.topologyOf(Plans.read(generator, Overrides.NONE), Set.of());
        List<Topology.Link> links = new ArrayList<>(whole.links());
        Collections.shuffle(links, new Random(1));
        List<String> events = new ArrayList<>();
        Topology rest = whole;
        for (Topology.Link link : links) {
            if (events.size() < count
                    && FabricCheck.of(RoutingEngine.MIN_HOP.route(rest.without(link)))
                                    .unreachablePairs()
                            == 0) {
                rest = rest.without(link);
                events.add(
                        "{at: 0, cut: [%s, %s]}"
                                .formatted(whole.name(link.node()), whole.name(link.peer())));
            }
        }
        return String.join(", ", events);
    }
}
