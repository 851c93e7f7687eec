package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A network namespace. It has no name, so it goes with its lab's processes, however they end. */
final class Namespace {
    private final Lab lab;
    private final long pid;

    Namespace(Lab lab) throws IOException {
        this.lab = lab;
        String hold = "ip link set lo up && echo held && exec sleep 600";
        Child holder = lab.start("namespace", List.of("unshare", "--net", "sh", "-c", hold));
        holder.awaitText("held");
        pid = holder.pid();
    }

    /** Skips the test unless it can make namespaces and TUN devices, and run these programs. */
    static void assumeAvailable(String... programs) throws Exception {
        for (String program : List.of("unshare", "nsenter", "ip")) {
            assumeInstalled(program);
        }
        for (String program : programs) {
            assumeInstalled(program);
        }
        assumeTrue(
                succeeds("unshare --net ip tuntap add dev probe mode tun"),
                "needs root and /dev/net/tun");
    }

    /** What {@code ip} takes for this namespace. */
    long pid() {
        return pid;
    }

    /** The wrapper is a further command that the daemon is started through. */
    LabSwitch startSwitch(String name, String settings, String... wrapper) throws IOException {
        return lab.startSwitch(name, settings, inside(wrapper));
    }

    Child start(String... command) throws IOException {
        return lab.start(command[0], inside(command));
    }

    /** Runs a shell script that must succeed, and returns its output. */
    String run(String script) throws IOException {
        Child shell = start("sh", "-ec", script);
        int status = shell.awaitExit(PATIENCE);
        assertThat(status).as("%s\n%s%s", script, shell.output(), shell.errors()).isZero();
        return shell.output();
    }

    /** Joins two namespaces by a veth pair, whose ends are hosts 1 and 2 of 10.0.NET.0/24. */
    void wireTo(Namespace other, int net, int mtu) throws IOException {
        String pair = "ip link add v%1$d mtu %2$d type veth peer name v%1$d mtu %2$d netns %3$d";
        String end = "ip address add 10.0.%1$d.%2$d/24 dev v%1$d; ip link set v%1$d up";
        run(pair.formatted(net, mtu, other.pid));
        run(end.formatted(net, 1));
        other.run(end.formatted(net, 2));
    }

    /** The kernel's counters, under names such as {@code Ip:FragCreates}. */
    Map<String, Long> snmp() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("/proc/" + pid + "/net/snmp"));
        Map<String, Long> counters = new HashMap<>();
        for (int line = 0; line < lines.size(); line += 2) {
            String[] names = lines.get(line).split(" ", -1);
            String[] values = lines.get(line + 1).split(" ", -1);
            for (int column = 1; column < names.length; column++) {
                counters.put(names[0] + names[column], Long.valueOf(values[column]));
            }
        }
        return counters;
    }

    static PortStatus status(LabSwitch daemon, String port) throws IOException {
        return daemon.ports().stream().filter(it -> it.name().equals(port)).findAny().orElseThrow();
    }

    static void awaitAllUp(LabSwitch... daemons) {
        for (LabSwitch daemon : daemons) {
            await().atMost(PATIENCE).until(() -> daemon.ports().stream().allMatch(PortStatus::up));
        }
    }

    /** Waits until every frame that came in is accounted for. */
    static void awaitBalance(LabSwitch daemon) {
        await().atMost(PATIENCE).until(() -> unaccounted(daemon.ports()), count -> count == 0);
    }

    private static long unaccounted(List<PortStatus> ports) {
        return ports.stream()
                .mapToLong(it -> it.rxFrames() - it.txFrames() - it.droppedFrames())
                .sum();
    }

    private List<String> inside(String... command) {
        List<String> words = new ArrayList<>(List.of("nsenter", "--net", "--target", "" + pid));
        words.addAll(List.of(command));
        return words;
    }

    private static void assumeInstalled(String program) throws Exception {
        assumeTrue(succeeds("command -v " + program), "needs the program " + program);
    }

    private static boolean succeeds(String script) throws Exception {
        return new ProcessBuilder("sh", "-c", script).start().waitFor() == 0;
    }
}
