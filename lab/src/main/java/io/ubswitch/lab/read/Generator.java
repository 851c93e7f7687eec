package io.ubswitch.lab.read;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.fabric.topology.Shapes;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.Port;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A usual topology and its sizes, as in {@code leaf-spine:4x2,hosts=8}. */
record Generator(Topology topology) {
    private static final Pattern FORM =
            Pattern.compile(
                    "([a-z][a-z_ -]*?) *[: ] *(\\d+(?: *[x×] *\\d+){0,7})(?:[ ,:]+hosts *[=:]?"
                            + " *(\\d+))?");

    private enum Shape {
        LINE("line:4"),
        RING("ring:6"),
        LEAF_SPINE("leaf-spine:4x2"),
        FAT_TREE("fat-tree:4"),
        MESH("mesh:4x4"),
        TORUS("torus:4x4"),
        FULL_MESH("full-mesh:4x4");

        private final String example;

        Shape(String example) {
            this.example = example;
        }
    }

    /** Whether text that names no file was meant for a generator. */
    static boolean isMeant(String text) {
        return !text.matches("(?i).*(/|\\.ya?ml$).*")
                && (text.contains(":")
                        || Arrays.stream(Shape.values())
                                .map(Amounts::label)
                                .anyMatch(text::equalsIgnoreCase));
    }

    static Generator parse(String text) {
        Matcher match = FORM.matcher(text.toLowerCase(Locale.ROOT));
        if (!match.matches()) {
            throw new InvalidValueException(
                    text,
                    "is not a generator; write one as in "
                            + Arrays.stream(Shape.values())
                                    .map(shape -> shape.example)
                                    .collect(Collectors.joining(", "))
                            + ", perhaps with ',hosts=2'");
        }
        Shape shape =
                Amounts.choice(
                        match.group(1).replace(' ', '-').replaceFirst("-grid$", ""), Shape.class);
        List<Integer> sizes =
                Arrays.stream(match.group(2).split("[x×]", -1)).map(Generator::size).toList();
        boolean isGrid = shape == Shape.MESH || shape == Shape.TORUS || shape == Shape.FULL_MESH;
        boolean hasHosts = match.group(3) != null;
        if ((!isGrid && sizes.size() != (shape == Shape.LEAF_SPINE ? 2 : 1))
                || (hasHosts && shape == Shape.FAT_TREE)) {
            throw new InvalidValueException(
                    text, "has the wrong sizes; write it as in " + shape.example);
        }
        try {
            return new Generator(build(shape, sizes, hasHosts ? size(match.group(3)) : 1));
        } catch (IllegalArgumentException e) {
            throw new InvalidValueException(text, "cannot be built: " + e.getMessage());
        }
    }

    /** The draft has no nodes yet. */
    void addTo(Draft draft, long bitsPerSecond, long delayNs) {
        topology.nodes()
                .forEach(
                        node ->
                                draft.addNode(
                                        new Node(topology.name(node), topology.isHost(node), 0)));
        for (Topology.Link link : topology.links()) {
            draft.addCable(
                    new Port(link.node(), link.port()),
                    new Port(link.peer(), link.peerPort()),
                    bitsPerSecond,
                    delayNs);
        }
    }

    private static Topology build(Shape shape, List<Integer> sizes, int hosts) {
        return switch (shape) {
            case LINE -> Shapes.line(sizes.getFirst(), hosts);
            case RING -> Shapes.ring(sizes.getFirst(), hosts);
            case LEAF_SPINE -> Shapes.leafSpine(sizes.getFirst(), sizes.getLast(), hosts);
            case FAT_TREE -> Shapes.fatTree(sizes.getFirst());
            case MESH -> Shapes.mesh(sizes, hosts);
            case TORUS -> Shapes.torus(sizes, hosts);
            case FULL_MESH -> Shapes.fullMeshGrid(sizes, hosts);
        };
    }

    private static int size(String text) {
        return Values.integer(text, 1, Amounts.MAX_NODES);
    }
}
