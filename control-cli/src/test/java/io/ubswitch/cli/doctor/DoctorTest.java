package io.ubswitch.cli.doctor;

import static io.ubswitch.cli.doctor.Bytes.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.cli.Result;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.ports.UdpAbilities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorTest {
    private static final String TWO_AERON_PORTS =
            "ports: [{name: a, type: aeron}, {name: b, type: aeron, stream: 2}]";

    @TempDir Path root;

    @Test
    void checksTheRealHostAndMakesNothing() throws IOException {
        Path file = write("sw.yaml", "name: absent\nrun-dir: run\nstate-dir: state\ncpus: [1023]");

        Result text = Result.execute("doctor", "--config", file.toString());
        Result json = Result.execute("doctor", "--config", file.toString(), "--json");

        assertThat(text.out())
                .startsWith("For switch absent, which is not running:")
                .contains("buffers ", "offloads ", "shm ", "disk ", "fix: change 'cpus'")
                .containsPattern("cpus +problem +CPU 1023 is not in the cpuset");
        assertThat(json.out()).contains("{\"check\":\"cpus\",\"result\":\"problem\",\"message\":");
        assertThat(text.status()).isOne();
        assertThat(root.toFile().list()).containsExactly("sw.yaml");
    }

    @Test
    void aRunDirThatWasNamedMustHaveADaemon() {
        assertThat(Result.execute("--run-dir", root.toString(), "doctor").status()).isEqualTo(3);
    }

    @Test
    void namesTheLimitsAndOffloadsThatAStockOrOldKernelLacks() throws Exception {
        var stock = new UdpAbilities(212_992, 4 << 20, true, false);
        var tuned = new UdpAbilities(4 << 20, 4 << 20, true, true);

        assertThat(lines(SocketChecks.run(stock, stopped(""))))
                .satisfiesExactly(
                        line -> assertThat(line).contains("WARNING", "208 KiB", "rmem_max=4194304"),
                        line -> assertThat(line).contains("WARNING the kernel refuses UDP GRO,"));
        assertThat(lines(SocketChecks.run(tuned, stopped(""))))
                .hasSize(2)
                .allMatch(line -> line.startsWith("OK"));
    }

    @Test
    void findsCpusThatAreOutsideTheCpusetSharedOrRationed() throws Exception {
        write("sys/devices/system/cpu/online", "0-15");
        write("sys/devices/system/cpu/cpu2/topology/thread_siblings_list", "2-3");
        write("sys/fs/cgroup/slice/cpuset.cpus.effective", "0-5,8");
        write("sys/fs/cgroup/slice/cpu.max", "150000 100000");
        write("sys/fs/cgroup/slice/unit/cpu.max", "max 100000");
        write("proc/10/cgroup", "0::/slice/unit");
        process(10, "java", "VmSize: 1 kB", "2");
        process(11, "other", "VmSize: 1 kB", "3");
        process(12, "ksoftirqd/2", "", "2");

        assertThat(lines(CpuChecks.run(new Kernel(root), running("cpus: [2, 3, 7]"))))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("WARNING CPUs 2 and 3 are two threads"),
                        line -> assertThat(line).contains("PROBLEM CPU 7 ", "which is 0-5,8"),
                        line -> assertThat(line).contains("11 ('other')", "CPU 3", "to 0-1,4-5,8"),
                        line -> assertThat(line).contains("quota of 150%", "to 400%"));
        assertThat(lines(CpuChecks.run(new Kernel(root), running("cpus: [2]"))))
                .containsExactly("OK forwarding is pinned to 2; the cpuset is 0-5,8 | ");
    }

    @Test
    void readsControlGroupsOfVersionOne() throws Exception {
        write("proc/10/cgroup", "3:cpuset:/box\n2:cpu,cpuacct:/box\n0::/");
        write("proc/10/status", "Cpus_allowed_list:\t1");
        write("sys/fs/cgroup/cpuset/box/cpuset.effective_cpus", "1");
        write("sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "50000");
        write("sys/fs/cgroup/cpu/box/cpu.cfs_period_us", "100000");

        assertThat(lines(CpuChecks.run(new Kernel(root), running("cpus: [1]\nspin: true"))))
                .satisfiesExactly(
                        line ->
                                assertThat(line)
                                        .startsWith("WARNING spinning threads leave no CPU"),
                        line -> assertThat(line).startsWith("WARNING a quota of 50%"));
    }

    @ParameterizedTest
    @CsvSource({
        "false, 23, PROBLEM /dev/shm has 23 MiB free, need 24 MiB | free 7 MiB",
        "false, 29, WARNING, peer restarts | free 1 MiB",
        "false, 30, OK, 30 MiB free",
        "true, 5, WARNING, peer restarts",
        "true, 6, OK, 6 MiB free"
    })
    void addsUpWhatAeronPortsNeed(boolean isRunning, long freeMib, String start, String part)
            throws Exception {
        Patient patient = isRunning ? running(TWO_AERON_PORTS) : stopped(TWO_AERON_PORTS);

        var findings =
                SpaceChecks.run(path -> new Volume(path, freeMib * MIB, true, true), patient);

        assertThat(lines(findings).getFirst()).startsWith(start).contains(part);
    }

    @ParameterizedTest
    @CsvSource({
        "0, false, true, PROBLEM, commits are refused",
        "127, false, true, WARNING, may come to need 128 MiB",
        "128, true, true, WARNING, a reboot loses every commit",
        "128, false, false, WARNING, cannot make files in /state",
        "128, false, true, OK, /state has 128 MiB free"
    })
    void judgesTheStateDirectorysDisk(
            long freeMib, boolean isInMemory, boolean isWritable, String level, String part)
            throws Exception {
        var findings =
                SpaceChecks.run(
                        path -> new Volume(path, freeMib * MIB, isInMemory, isWritable),
                        stopped("state-dir: /state"));

        assertThat(lines(findings).getFirst()).startsWith("OK").contains("no port needs any");
        assertThat(lines(findings).getLast()).startsWith(level).contains(part);
    }

    private static Patient stopped(String keys) throws Exception {
        return new Patient(ConfigReader.parse("name: sw\n" + keys, "test"), Optional.empty());
    }

    private static Patient running(String keys) throws Exception {
        return new Patient(
                stopped(keys).config(), Optional.of(new Patient.Running("10", List.of())));
    }

    private static List<String> lines(List<Finding> findings) {
        return findings.stream().map(f -> f.level() + " " + f.message() + " | " + f.fix()).toList();
    }

    private void process(int pid, String name, String memory, String pinnedTo) throws IOException {
        write(
                "proc/" + pid + "/status",
                "Name:\t" + name + "\n" + memory + "\nCpus_allowed_list:\t0-5");
        write("proc/" + pid + "/task/99/status", "Cpus_allowed_list:\t" + pinnedTo);
    }

    private Path write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        return Files.writeString(root.resolve(file), text + "\n");
    }
}
