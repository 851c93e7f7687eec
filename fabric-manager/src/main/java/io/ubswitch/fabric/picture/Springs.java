package io.ubswitch.fabric.picture;

import io.ubswitch.fabric.topology.Distances;
import io.ubswitch.fabric.topology.Topology;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/**
 * Places the nodes that relay so that their distances follow their hops, with hosts beside them.
 */
final class Springs {
    /** Each round pulls at every pair, so a larger fabric is simply laid out in a square. */
    private static final int MAX_NODES = 600;

    private static final int ROUNDS = 40;
    private static final double HOST_DISTANCE = 0.3;

    private final Topology topology;
    private final double[] xs;
    private final double[] ys;
    private final int[] relays;

    Springs(Topology topology, double[] xs, double[] ys) {
        this.topology = topology;
        this.xs = xs;
        this.ys = ys;
        relays = topology.nodes().filter(topology::relays).toArray();
    }

    void settle() {
        int side = (int) Math.ceil(Math.sqrt(relays.length));
        for (int i = 0; i < relays.length; i++) {
            xs[relays[i]] = i % side + 0.1 * Math.sin(i);
            ys[relays[i]] = Math.floorDiv(i, side) + 0.1 * Math.cos(i);
        }
        if (relays.length <= MAX_NODES) {
            int[][] hops = hopsBetweenRelays(side);
            for (int round = 0; round < ROUNDS; round++) {
                pullAll(
                        hops,
                        relays.length * Math.pow(0.02 / relays.length, (double) round / ROUNDS));
            }
        }
        Arrays.stream(relays).forEach(this::placeHostsOf);
        placeLoneHosts();
        fit(xs);
        fit(ys);
    }

    private int[][] hopsBetweenRelays(int ifApart) {
        var distances = new Distances(topology);
        int[][] hops = new int[relays.length][];
        for (int i = 0; i < relays.length; i++) {
            distances.from(relays[i]);
            hops[i] =
                    Arrays.stream(relays)
                            .map(distances::hops)
                            .map(count -> count == Distances.UNREACHABLE ? ifApart : count)
                            .toArray();
        }
        return hops;
    }

    /** Near pairs pull hardest. */
    private void pullAll(int[][] hops, double strength) {
        for (int i = 0; i < relays.length; i++) {
            for (int j = 0; j < i; j++) {
                double dx = xs[relays[i]] - xs[relays[j]];
                double dy = ys[relays[i]] - ys[relays[j]];
                double length = Math.max(Math.sqrt(dx * dx + dy * dy), 1e-6);
                double wanted = hops[i][j];
                double share =
                        Math.min(1, strength / (wanted * wanted)) * (1 - wanted / length) / 2;
                xs[relays[i]] -= share * dx;
                ys[relays[i]] -= share * dy;
                xs[relays[j]] += share * dx;
                ys[relays[j]] += share * dy;
            }
        }
    }

    /** A switch's hosts fan out in the widest gap between its other links. */
    private void placeHostsOf(int home) {
        double[] angles =
                topology.neighbours(home)
                        .filter(topology::relays)
                        .mapToDouble(peer -> Math.atan2(ys[peer] - ys[home], xs[peer] - xs[home]))
                        .sorted()
                        .toArray();
        double start = angles.length == 0 ? 0 : angles[angles.length - 1];
        double gap = 2 * Math.PI + (angles.length == 0 ? 0 : angles[0]) - start;
        for (int i = 1; i < angles.length; i++) {
            if (angles[i] - angles[i - 1] > gap) {
                start = angles[i - 1];
                gap = angles[i] - start;
            }
        }
        int[] hosts =
                topology.neighbours(home)
                        .filter(peer -> !topology.relays(peer))
                        .distinct()
                        .toArray();
        for (int i = 0; i < hosts.length; i++) {
            double angle = start + gap * (i + 1) / (hosts.length + 1);
            xs[hosts[i]] = xs[home] + HOST_DISTANCE * Math.cos(angle);
            ys[hosts[i]] = ys[home] + HOST_DISTANCE * Math.sin(angle);
        }
    }

    /** Hosts that no switch leads to stand in a column. */
    private void placeLoneHosts() {
        int[] lone =
                topology.nodes()
                        .filter(
                                node ->
                                        !topology.relays(node)
                                                && topology.neighbours(node)
                                                        .noneMatch(topology::relays))
                        .toArray();
        double left = Arrays.stream(xs).min().orElse(0) - 1;
        for (int i = 0; i < lone.length; i++) {
            xs[lone[i]] = left;
            ys[lone[i]] = i * HOST_DISTANCE;
        }
    }

    private static void fit(double[] values) {
        DoubleSummaryStatistics range = Arrays.stream(values).summaryStatistics();
        double span = Math.max(range.getMax() - range.getMin(), 1e-6);
        Arrays.setAll(values, i -> (values[i] - range.getMin()) / span);
    }
}
