package io.ubswitch.cli.doctor;

import static io.ubswitch.cli.doctor.Finding.Check.CPUS;

import io.ubswitch.config.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;

/** Whether each forwarding thread can have a CPU to itself. */
final class CpuChecks {
    private final Kernel kernel;
    private final Patient patient;
    private final List<Integer> pinned;
    private final SortedSet<Integer> cpuset;
    private final List<Finding> findings = new ArrayList<>();

    private CpuChecks(Kernel kernel, Patient patient) {
        this.kernel = kernel;
        this.patient = patient;
        pinned = patient.config().cpus();
        cpuset = kernel.cpuset(patient.pid());
    }

    static List<Finding> run(Kernel kernel, Patient patient) {
        return new CpuChecks(kernel, patient).run();
    }

    private List<Finding> run() {
        if (cpuset.isEmpty()) {
            return List.of(CPUS.warning("the host's CPUs cannot be read", "mount /proc and /sys"));
        }
        if (!pinned.isEmpty()) {
            checkPlaces();
            checkClashes();
        }
        checkTime();
        if (findings.isEmpty()) {
            String use = pinned.isEmpty() ? "is not pinned" : "is pinned to " + ranges(pinned);
            findings.add(CPUS.ok("forwarding " + use + "; the cpuset is " + ranges(cpuset)));
        }
        return findings;
    }

    private void checkPlaces() {
        Set<Integer> affinity = kernel.affinity(patient.pid());
        for (int cpu : pinned) {
            if (!cpuset.contains(cpu)) {
                findings.add(
                        CPUS.problem(
                                "CPU %d is not in the cpuset, which is %s"
                                        .formatted(cpu, ranges(cpuset)),
                                "change 'cpus', or widen the unit's AllowedCPUs or the container's"
                                        + " cpuset"));
            }
            for (int sibling : kernel.siblings(cpu)) {
                if (sibling > cpu && pinned.contains(sibling)) {
                    findings.add(
                            CPUS.warning(
                                    "CPUs %d and %d are two threads of one core"
                                            .formatted(cpu, sibling),
                                    "put one CPU of each core in 'cpus'; 'lscpu --extended' lists"
                                            + " them"));
                }
            }
        }
        if (patient.config().spin() && !affinity.isEmpty() && pinned.containsAll(affinity)) {
            findings.add(
                    CPUS.warning(
                            "spinning threads leave no CPU for control, metrics and the JVM",
                            "take a CPU out of 'cpus', or set 'spin: false'"));
        }
    }

    /** With a single CPU, every thread looks pinned. */
    private void checkClashes() {
        List<Kernel.Pin> others = new ArrayList<>(cpuset.size() > 1 ? kernel.pins() : List.of());
        String own = Long.toString(ProcessHandle.current().pid());
        others.removeIf(pin -> pin.pid().equals(patient.pid()) || pin.pid().equals(own));
        SortedSet<Integer> free = new TreeSet<>(cpuset);
        free.removeAll(pinned);
        others.forEach(pin -> free.remove(pin.cpu()));
        for (Kernel.Pin pin : others) {
            if (pinned.contains(pin.cpu())) {
                findings.add(
                        CPUS.warning(
                                "process %s (%s) has also pinned a thread to CPU %d"
                                        .formatted(pin.pid(), Values.quote(pin.name()), pin.cpu()),
                                free.isEmpty()
                                        ? "move that process, or leave 'cpus' out"
                                        : "change 'cpus'; nothing is pinned to " + ranges(free)));
            }
        }
    }

    private void checkTime() {
        int threads = Math.max(1, pinned.size());
        kernel.quota(patient.pid())
                .filter(quota -> quota < threads)
                .ifPresent(
                        quota ->
                                findings.add(
                                        CPUS.warning(
                                                String.format(
                                                        Locale.ROOT,
                                                        "a quota of %.0f%% of a CPU will stall busy"
                                                                + " forwarding threads",
                                                        100 * quota),
                                                "raise the unit's CPUQuota, or the container's limit, to %d%%"
                                                        .formatted(100 * (threads + 1)))));
    }

    /** Writes a list such as {@code 0-3,8}. */
    private static String ranges(Collection<Integer> cpus) {
        SortedSet<Integer> all = new TreeSet<>(cpus);
        var text = new StringJoiner(",");
        for (int first : all) {
            if (!all.contains(first - 1)) {
                int last = first;
                while (all.contains(last + 1)) {
                    last++;
                }
                text.add(last == first ? Integer.toString(first) : first + "-" + last);
            }
        }
        return text.toString();
    }
}
