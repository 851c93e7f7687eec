package io.ubswitch.cli.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * What {@code /proc} and {@code /sys} say of CPUs and processes. Any file may be missing or
 * forbidden, and a process may end while it is read; the answer is then empty.
 */
record Kernel(Path root) {
    static final String SELF = "self";

    private static final String ALLOWED = "Cpus_allowed_list";

    /** A process with a thread that may run on one CPU alone. */
    record Pin(int cpu, String pid, String name) {}

    /** The CPUs that the process could pin a thread to. */
    SortedSet<Integer> cpuset(String pid) {
        List<String> lists = new ArrayList<>(cgroupFiles(pid, "", "cpuset.cpus.effective"));
        lists.addAll(cgroupFiles(pid, "cpuset", "cpuset.effective_cpus"));
        lists.add(read("sys/devices/system/cpu/online"));
        return cpus(lists.getFirst());
    }

    /** The CPUs that the process was started on. */
    SortedSet<Integer> affinity(String pid) {
        return cpus(field(read("proc/" + pid + "/status"), ALLOWED));
    }

    /** The CPUs of one core. */
    Set<Integer> siblings(int cpu) {
        return cpus(read("sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list"));
    }

    /** How many CPUs' worth of time the process's control groups allow. */
    Optional<Double> quota(String pid) {
        List<String> limits = new ArrayList<>(cgroupFiles(pid, "", "cpu.max"));
        List<String> quotas = cgroupFiles(pid, "cpu", "cpu.cfs_quota_us");
        List<String> periods = cgroupFiles(pid, "cpu", "cpu.cfs_period_us");
        for (int i = 0; i < Math.min(quotas.size(), periods.size()); i++) {
            limits.add(quotas.get(i) + " " + periods.get(i));
        }
        return limits.stream()
                .filter(limit -> limit.matches("[0-9]+ [0-9]+"))
                .map(limit -> limit.split(" ", 2))
                .map(parts -> Double.parseDouble(parts[0]) / Double.parseDouble(parts[1]))
                .min(Double::compare);
    }

    /** The kernel's own threads, which every CPU has, are left out. */
    List<Pin> pins() {
        List<Pin> pins = new ArrayList<>();
        for (String pid : numbersIn("proc")) {
            String process = read("proc/" + pid + "/status");
            if (field(process, "VmSize").isEmpty()) {
                continue;
            }
            for (String thread : numbersIn("proc/" + pid + "/task")) {
                var allowed =
                        cpus(field(read("proc/" + pid + "/task/" + thread + "/status"), ALLOWED));
                if (allowed.size() == 1) {
                    pins.add(new Pin(allowed.first(), pid, field(process, "Name")));
                }
            }
        }
        return pins.stream().distinct().toList();
    }

    /** From the process's own group upwards. Version 2 of control groups names no controller. */
    private List<String> cgroupFiles(String pid, String controller, String file) {
        List<String> texts = new ArrayList<>();
        for (String line : read("proc/" + pid + "/cgroup").lines().toList()) {
            String[] parts = line.split(":", 3);
            if (parts.length == 3 && List.of(parts[1].split(",", -1)).contains(controller)) {
                String group = parts[2] + "/";
                for (int end = group.length() - 1;
                        end >= 0;
                        end = group.lastIndexOf('/', end - 1)) {
                    texts.add(
                            read(
                                    "sys/fs/cgroup/"
                                            + controller
                                            + group.substring(0, end + 1)
                                            + file));
                }
            }
        }
        texts.removeIf(String::isEmpty);
        return texts;
    }

    private List<String> numbersIn(String directory) {
        String[] names = root.resolve(directory).toFile().list();
        return List.of(names == null ? new String[0] : names).stream()
                .filter(name -> Character.isDigit(name.charAt(0)))
                .sorted()
                .toList();
    }

    private String read(String file) {
        try (var in = new FileInputStream(root + "/" + file)) {
            return new String(in.readAllBytes(), ISO_8859_1).strip();
        } catch (IOException _) {
            return "";
        }
    }

    private static String field(String status, String name) {
        for (String line : status.split("\n", -1)) {
            if (line.startsWith(name + ":")) {
                return line.substring(name.length() + 1).strip();
            }
        }
        return "";
    }

    /** Reads a list such as {@code 0-3,8}. */
    private static SortedSet<Integer> cpus(String list) {
        SortedSet<Integer> cpus = new TreeSet<>();
        for (String range : list.isEmpty() ? new String[0] : list.split(",", -1)) {
            int dash = range.indexOf('-');
            int last = Integer.parseInt(range.substring(dash + 1));
            for (int cpu = dash < 0 ? last : Integer.parseInt(range.substring(0, dash));
                    cpu <= last;
                    cpu++) {
                cpus.add(cpu);
            }
        }
        return cpus;
    }
}
