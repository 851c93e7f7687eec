package io.ubswitch.perf.compare;

import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.perf.forward.Wiring;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Starts Open vSwitch's userspace datapath, on packet sockets, with a database of its own. */
final class OpenVswitch {
    /** More frames in flight overflow the buffers of its packet sockets. */
    private static final int WINDOW = 64;

    private OpenVswitch() {}

    static Contender.Starter betweenNamespaces(Traffic traffic) {
        return cpus -> {
            Programs.require("ovs-vswitchd", "ovsdb-server", "ovsdb-tool", "ovs-vsctl", "ethtool");
            return Programs.inNewLab(lab -> start(lab, traffic).pinnedTo(cpus));
        };
    }

    private static Forwarder start(Lab lab, Traffic traffic) throws IOException {
        var spaces = new Namespaces(lab);
        Wiring wiring = traffic.over(spaces.bridged());
        List<String> inside = Programs.join(spaces.inMiddle(), "env");
        for (String variable : List.of("OVS_RUNDIR", "OVS_LOGDIR", "OVS_DBDIR")) {
            inside = Programs.join(inside, variable + "=" + lab.directory());
        }
        Path socket = lab.directory().resolve("db.sock");
        Programs.run(lab, "ovsdb-tool", Programs.join(inside, "ovsdb-tool", "create"));
        lab.start("ovsdb-server", Programs.join(inside, "ovsdb-server", "--remote=punix:" + socket))
                .awaitReady(() -> Files.exists(socket));
        control(lab, inside, "--retry --no-wait init");
        Child daemon = lab.start("ovs-vswitchd", Programs.join(inside, "ovs-vswitchd"));
        control(
                lab,
                inside,
                "add-br br0 -- set bridge br0 datapath_type=netdev"
                        + (" -- add-port br0 " + Namespaces.INGRESS)
                        + (" -- add-port br0 " + Namespaces.EGRESS));
        return new Forwarder(
                lab,
                daemon,
                wiring,
                traffic.load().withWindow(WINDOW),
                Programs.version(lab, "ovs-vswitchd", "--version"));
    }

    private static void control(Lab lab, List<String> inside, String arguments) throws IOException {
        String[] command = ("ovs-vsctl " + arguments).split(" ", -1);
        Programs.run(lab, "ovs-vsctl", Programs.join(inside, command));
    }
}
