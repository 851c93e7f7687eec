package io.ubswitch.lab.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabFileTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    line:3                  | 3  | 3  | 5
                    Ring 5 hosts=2          | 10 | 5  | 15
                    leaf-spine:4x2,hosts=8  | 32 | 6  | 40
                    fat_tree:4              | 16 | 20 | 48
                    mesh:2x3                | 6  | 6  | 13
                    torus:3x3x3             | 27 | 27 | 108
                    full-mesh:4x4           | 16 | 16 | 64
                    """)
    void generatesATopology(String generator, int hosts, int switches, int links)
            throws IOException {
        Plan plan = Plans.parse("topology: " + generator, "lab.yaml");

        assertThat(plan.nodes()).hasSize(hosts + switches).filteredOn(Node::isHost).hasSize(hosts);
        assertThat(plan.cables()).hasSize(links);
    }

    @Test
    void addsNodesAndLinksToAGeneratedTopology() throws IOException {
        Plan plan =
                Plans.parse(
                        """
                        topology: line:1
                        rate: 10gbit
                        hosts: far
                        links:
                          - {between: [s0, far], delay: 2us}
                        """,
                        "lab.yaml");

        assertThat(plan.cables().getLast())
                .isEqualTo(new Cable(new Port(1, 1), new Port(2, 0), 10_000_000_000L, 2000));
    }

    @Test
    void reportsEveryMistakeByItsLine() {
        String lab =
                """
                hosts: [a, b]
                switches: [core]
                settings: {congestion: reno}
                links:
                  - between: [a, core]
                  - between: [b, cora]
                tasks:
                  - {from: a, to: b, size: 1, phase: x, after: y}
                  - {from: a, to: b, size: 1, phase: y, after: x}
                  - {from: a, to: b, size: 1, after: z}
                events:
                  - {at: 1us, cut: [a, b]}
                """;

        assertThatThrownBy(() -> Plans.parse(lab, "lab.yaml"))
                .hasMessage(
                        """
                        lab.yaml:3: congestion: 'reno' is not allowed; use none, caqm, ldcp or dcqcn
                        lab.yaml:6: between: 'cora' is not a node of this lab; add it, or did you mean 'core'?
                        lab.yaml:8: after: the phases form a cycle, in which each waits for the next: x -> y -> x; remove one of the waits
                        lab.yaml:10: after: 'z' is the phase of no task; check its spelling
                        lab.yaml:12: cut: no link joins 'a' and 'b'; name two neighbours\
                        """);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    topology: ring                                        | is not a generator; write one as in line:4
                    topology: leaf-spine:4                                | has the wrong sizes; write it as in leaf-spine:4x2
                    topology: fat-tree:5                                  | even number of ports
                    topology: torus:999x999                               | at most 32768 nodes
                    {topology: 'fat-tree:20', workload: {pattern: all-to-all}} | has 3998000 tasks, and the limit is 2097152
                    {version: 2, topology: 'ring:3'}                      | reads only version 1
                    """)
    void refusesWhatCannotBeBuilt(String lab, String message) {
        assertThatThrownBy(() -> Plans.parse(lab, "lab.yaml"))
                .hasMessageStartingWith("lab.yaml:1: ")
                .hasMessageContaining(message);
    }
}
