package io.ubswitch.cli.doctor;

import static io.ubswitch.cli.doctor.Finding.Check.BUFFERS;
import static io.ubswitch.cli.doctor.Finding.Check.OFFLOADS;
import static io.ubswitch.ports.UdpSocket.WANTED_BUFFER_BYTES;

import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.ports.UdpAbilities;
import java.util.ArrayList;
import java.util.List;

/** Whether the kernel gives UDP ports what they ask for. */
final class SocketChecks {
    private SocketChecks() {}

    static List<Finding> run(UdpAbilities kernel, Patient patient) {
        List<Finding> findings = new ArrayList<>();
        checkBuffer("receive", kernel.receiveBufferBytes(), "rmem_max", findings);
        checkBuffer("send", kernel.sendBufferBytes(), "wmem_max", findings);
        for (PortStatus port : patient.daemon().map(Patient.Running::ports).orElse(List.of())) {
            if (port.socketDrops() > 0) {
                findings.add(
                        BUFFERS.warning(
                                "the kernel has dropped %d datagrams of port %s"
                                        .formatted(port.socketDrops(), port.name()),
                                "slow its sender, or give forwarding a CPU of its own with"
                                        + " 'cpus'"));
            }
        }
        if (findings.isEmpty()) {
            findings.add(
                    BUFFERS.ok("sockets get " + Bytes.text(WANTED_BUFFER_BYTES) + " each way"));
        }
        findings.add(checkOffloads(kernel));
        return findings;
    }

    private static void checkBuffer(String way, int granted, String limit, List<Finding> findings) {
        if (granted < WANTED_BUFFER_BYTES) {
            findings.add(
                    BUFFERS.warning(
                            "%s buffers get %s of the %s asked for, which slows links"
                                    .formatted(
                                            way,
                                            Bytes.text(granted),
                                            Bytes.text(WANTED_BUFFER_BYTES)),
                            "on the host, run 'sysctl -w net.core.%s=%d', and restart the switch"
                                    .formatted(limit, WANTED_BUFFER_BYTES)));
        }
    }

    private static Finding checkOffloads(UdpAbilities kernel) {
        if (kernel.hasGso() && kernel.hasGro()) {
            return OFFLOADS.ok("the kernel has UDP GSO and GRO");
        }
        String missing = kernel.hasGso() ? "GRO" : kernel.hasGro() ? "GSO" : "GSO and GRO";
        return OFFLOADS.warning(
                "the kernel refuses UDP " + missing + ", so each datagram costs several times more",
                "use Linux 5.0 or later, outside any sandbox that emulates its network stack");
    }
}
