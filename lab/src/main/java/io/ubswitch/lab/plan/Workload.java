package io.ubswitch.lab.plan;

import io.ubswitch.config.InvalidValueException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * A pattern of traffic among all the hosts.
 *
 * @param bytes of each task; for an all-reduce, of the vector that each host holds
 */
public record Workload(Pattern pattern, long bytes, Operation operation, int priority) {
    public static final Workload USUAL =
            new Workload(Pattern.PERMUTATION, 1 << 20, Operation.WRITE, 0);

    public enum Pattern {
        /** Each host to one other and from one other, as the seed chooses. */
        PERMUTATION,
        /** Every other host to the first. */
        INCAST,
        ALL_TO_ALL,
        /**
         * Round a ring twice: to reduce each share of the vector, and then to gather the shares.
         */
        ALL_REDUCE
    }

    /** The tasks, with ids from 0. */
    public List<Task> tasks(List<Integer> hosts, Settings settings) {
        int count = hosts.size();
        if (count < 2) {
            throw new InvalidValueException(
                    "%s needs at least 2 hosts, and the lab has %d"
                            .formatted(Amounts.label(pattern), count));
        }
        long taskCount =
                (count - 1L)
                        * switch (pattern) {
                            case PERMUTATION, INCAST -> 1;
                            case ALL_TO_ALL -> count;
                            case ALL_REDUCE -> 2L * count;
                        };
        if (taskCount > Amounts.MAX_TASKS) {
            throw new InvalidValueException(
                    "%s among %d hosts has %d tasks, and the limit is %d; use fewer hosts"
                            .formatted(
                                    Amounts.label(pattern), count, taskCount, Amounts.MAX_TASKS));
        }
        var maker = new Maker(this, hosts, settings.get(Settings.CHANNELS), new ArrayList<>());
        switch (pattern) {
            case PERMUTATION -> maker.permute(new SplittableRandom(settings.get(Settings.SEED)));
            case INCAST -> IntStream.range(1, count).forEach(host -> maker.add(host, 0));
            case ALL_TO_ALL -> maker.exchange();
            case ALL_REDUCE -> maker.reduce();
        }
        return maker.tasks;
    }

    private record Maker(Workload workload, List<Integer> hosts, int channels, List<Task> tasks) {
        /** Sattolo's shuffle, which leaves no host in its own place. */
        void permute(RandomGenerator random) {
            List<Integer> targets =
                    new ArrayList<>(IntStream.range(0, hosts.size()).boxed().toList());
            for (int last = targets.size() - 1; last > 0; last--) {
                Collections.swap(targets, last, random.nextInt(last));
            }
            for (int host = 0; host < hosts.size(); host++) {
                add(host, targets.get(host));
            }
        }

        /** Each host begins with its neighbour, so that they do not all pick on one. */
        void exchange() {
            for (int host = 0; host < hosts.size(); host++) {
                for (int shift = 1; shift < hosts.size(); shift++) {
                    add(host, (host + shift) % hosts.size());
                }
            }
        }

        /**
         * Each task is a phase of its own, since a host waits only for the share that it passes on.
         */
        void reduce() {
            int count = hosts.size();
            for (int step = 0; step < 2 * (count - 1); step++) {
                for (int host = 0; host < count; host++) {
                    int share = Math.floorMod(host - step, count);
                    long shareBytes =
                            workload.bytes / count + (share < workload.bytes % count ? 1 : 0);
                    List<Integer> after =
                            step == 0
                                    ? List.of()
                                    : List.of((step - 1) * count + (host + count - 1) % count);
                    add(
                            host,
                            (host + 1) % count,
                            shareBytes,
                            new Task.Start(tasks.size(), after, 0));
                }
            }
        }

        void add(int from, int to) {
            add(from, to, workload.bytes, Task.Start.AT_ONCE);
        }

        private void add(int from, int to, long bytes, Task.Start start) {
            tasks.add(
                    new Task(
                            tasks.size(),
                            hosts.get(from),
                            hosts.get(to),
                            bytes,
                            workload.operation,
                            workload.priority,
                            workload.operation.bypasses() ? 1 : channels,
                            start));
        }
    }
}
