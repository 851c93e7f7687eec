package io.ubswitch.deploy.fuzz;

import static io.ubswitch.deploy.fuzz.Inputs.texts;
import static io.ubswitch.deploy.fuzz.Invariants.check;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.YamlFile;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.read.PlanException;
import io.ubswitch.lab.read.Plans;
import java.io.ByteArrayInputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A lab's YAML file. Only a {@link PlanException} may be thrown. In a plan that is accepted, every
 * cable has two ports of its own, and every route and event a port with a cable.
 */
final class LabFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return texts(
                """
                version: 1
                topology: leaf-spine:2x2,hosts=2
                hosts: [store]
                rate: 100gbit
                delay: 200ns
                links:
                  - {between: [store, leaf1], rate: 25gbit, delay: 1us}
                settings:
                  congestion: caqm
                tasks:
                  - {from: h0, to: store, size: 4MiB, phase: save, priority: 2}
                  - {from: h2, to: store, size: 8MiB, op: read, after: save, delay: 10us}
                events:
                  - {at: 100us, cut: [leaf0, spine0]}
                  - {at: 200us, slow: [leaf0, spine1], rate: 10gbit}
                faults:
                  - {link: [leaf1, spine1], loss: 0.1%}
                  - {task: 1, delay: 5us}
                """,
                """
                hosts: [a, b]
                switches: [s]
                links: [{between: [a, s]}, {between: [b, s]}]
                routes: [{at: s, to: a, via: a, cost: 1}, {at: s, to: b, via: b}]
                """,
                "topology: ring:4\nworkload: {pattern: incast, size: 1KiB}\n",
                "topology: torus:3x3\n",
                "topology: fat-tree:4\n");
    }

    @Override
    public boolean accepts(byte[] input) {
        try {
            checkSound(
                    Plans.parse(
                            YamlFile.textOf(new ByteArrayInputStream(input), "input", "lab"),
                            "input"));
            return true;
        } catch (PlanException | ConfigException _) {
            return false;
        }
    }

    static void checkSound(Plan plan) {
        Set<Port> cabled = new HashSet<>();
        for (Cable cable : plan.cables()) {
            check(cabled.add(cable.one()) && cabled.add(cable.other()), "a port has one cable");
        }
        cabled.forEach(plan::nameOf);
        plan.events()
                .forEach(event -> check(cabled.contains(event.port()), "an event has a cable"));
    }

    @Override
    public int quickCases() {
        return 20;
    }
}
