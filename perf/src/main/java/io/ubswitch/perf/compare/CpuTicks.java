package io.ubswitch.perf.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** How long some CPUs have been up, and for how much of that the hypervisor ran something else. */
record CpuTicks(long total, long stolen) {
    /** Where the readings come from. */
    interface Source {
        CpuTicks read() throws IOException;
    }

    /** The columns after this one count the time of guests a second time. */
    private static final int STEAL_COLUMN = 8;

    static Source of(Cpus cpus) {
        return () -> parse(Files.readString(Path.of("/proc/stat")), cpus.all());
    }

    static CpuTicks parse(String procStat, List<Integer> cpus) {
        long total = 0;
        long stolen = 0;
        for (String line : procStat.lines().toList()) {
            String[] columns = line.split(" +", -1);
            if (cpus.stream().anyMatch(cpu -> columns[0].equals("cpu" + cpu))) {
                total +=
                        Arrays.stream(columns, 1, STEAL_COLUMN + 1)
                                .mapToLong(Long::parseLong)
                                .sum();
                stolen += Long.parseLong(columns[STEAL_COLUMN]);
            }
        }
        return new CpuTicks(total, stolen);
    }

    double stolenShareSince(CpuTicks earlier) {
        return (double) (stolen - earlier.stolen) / Math.max(1, total - earlier.total);
    }
}
