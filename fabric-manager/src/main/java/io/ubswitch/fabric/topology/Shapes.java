package io.ubswitch.fabric.topology;

import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * The usual topologies. The hosts are the first nodes, named h0, h1 and so on. A switch's ports
 * lead to other switches first, in a grid dimension by dimension, and then to its hosts. Sizes that
 * cannot be built are refused as {@link Topology.Builder} refuses.
 */
public final class Shapes {
    private enum Row {
        LINE,
        RING,
        FULL
    }

    private Shapes() {}

    public static Topology line(int switches, int hostsPerSwitch) {
        return mesh(List.of(switches), hostsPerSwitch);
    }

    public static Topology ring(int switches, int hostsPerSwitch) {
        return torus(List.of(switches), hostsPerSwitch);
    }

    /** A grid in which each switch is joined to the next in every dimension. */
    public static Topology mesh(List<Integer> sizes, int hostsPerSwitch) {
        return grid(sizes, hostsPerSwitch, Row.LINE);
    }

    /** A mesh whose rows are closed into rings. */
    public static Topology torus(List<Integer> sizes, int hostsPerSwitch) {
        return grid(sizes, hostsPerSwitch, Row.RING);
    }

    /** A grid in which each switch is joined to all others of its row, in every dimension. */
    public static Topology fullMeshGrid(List<Integer> sizes, int hostsPerSwitch) {
        return grid(sizes, hostsPerSwitch, Row.FULL);
    }

    public static Topology leafSpine(int leaves, int spines, int hostsPerLeaf) {
        requirePositive("leaves", leaves);
        requirePositive("spines", spines);
        requirePositive("hosts per leaf", hostsPerLeaf);
        var fabric = Topology.builder();
        int hosts = add(fabric, "h", Role.HOST, (long) leaves * hostsPerLeaf);
        int firstLeaf = hosts;
        int firstSpine = firstLeaf + add(fabric, "leaf", Role.SWITCH, leaves);
        add(fabric, "spine", Role.SWITCH, spines);
        for (int leaf = 0; leaf < leaves; leaf++) {
            for (int spine = 0; spine < spines; spine++) {
                fabric.link(firstLeaf + leaf, firstSpine + spine);
            }
        }
        return withHosts(fabric, hosts, host -> firstLeaf + host / hostsPerLeaf);
    }

    /** Three tiers of switches with k ports each, for k * k * k / 4 hosts. */
    public static Topology fatTree(int k) {
        if (k < 2 || k % 2 != 0 || k > Topology.MAX_PORTS) {
            throw new IllegalArgumentException(
                    "a fat tree's switches need an even number of ports from 2 to %d, not %d"
                            .formatted(Topology.MAX_PORTS, k));
        }
        int half = k / 2;
        var fabric = Topology.builder();
        int hosts = add(fabric, "h", Role.HOST, (long) k * half * half);
        int firstEdge = hosts;
        int firstAgg = firstEdge + add(fabric, "edge", Role.SWITCH, (long) k * half);
        int firstCore = firstAgg + add(fabric, "agg", Role.SWITCH, (long) k * half);
        add(fabric, "core", Role.SWITCH, (long) half * half);
        for (int agg = 0; agg < k * half; agg++) {
            for (int i = 0; i < half; i++) {
                fabric.link(firstAgg + agg, firstEdge + agg / half * half + i);
                fabric.link(firstAgg + agg, firstCore + agg % half * half + i);
            }
        }
        return withHosts(fabric, hosts, host -> firstEdge + host / half);
    }

    private static Topology grid(List<Integer> sizes, int hostsPerSwitch, Row row) {
        requirePositive("dimensions", sizes.size());
        requirePositive("hosts per switch", hostsPerSwitch);
        long count = 1;
        for (int size : sizes) {
            requirePositive("switches in a row", size);
            count = Math.min(count * size, Integer.MAX_VALUE);
        }
        var fabric = Topology.builder();
        int hosts = add(fabric, "h", Role.HOST, count * hostsPerSwitch);
        int switches = add(fabric, "s", Role.SWITCH, count);
        int stride = 1;
        for (int size : sizes) {
            for (int index = 0; index < switches; index++) {
                if (index / stride % size == 0) {
                    linkRow(fabric, hosts + index, stride, size, row);
                }
            }
            stride *= size;
        }
        return withHosts(fabric, hosts, host -> hosts + host / hostsPerSwitch);
    }

    private static void linkRow(Topology.Builder fabric, int first, int stride, int size, Row row) {
        for (int from = 0; from < size - 1; from++) {
            for (int to = from + 1; to <= (row == Row.FULL ? size - 1 : from + 1); to++) {
                fabric.link(first + from * stride, first + to * stride);
            }
        }
        if (row == Row.RING && size > 2) {
            fabric.link(first + (size - 1) * stride, first);
        }
    }

    private static Topology withHosts(Topology.Builder fabric, int hosts, IntUnaryOperator home) {
        for (int host = 0; host < hosts; host++) {
            fabric.link(host, home.applyAsInt(host));
        }
        return fabric.build();
    }

    private static int add(Topology.Builder fabric, String prefix, Role role, long count) {
        int added = 0;
        while (added < count) {
            fabric.add(prefix + added++, role);
        }
        return added;
    }

    private static void requirePositive(String what, int count) {
        if (count < 1) {
            throw new IllegalArgumentException(
                    "the number of " + what + " must be at least 1, not " + count);
        }
    }
}
