package io.ubswitch.perf.forward;

import static io.ubswitch.perf.cli.Arguments.forbid;
import static io.ubswitch.perf.cli.Arguments.inRange;
import static io.ubswitch.perf.cli.Arguments.refusal;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.config.Values;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.TwoHosts;
import io.ubswitch.perf.cli.Arguments;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that say what is loaded, and how it is reached. */
final class WiringOptions {
    private static final int MIN_MTU = 576;
    private static final int MAX_MTU = 65_535;
    private static final int MAX_CNA = 0xff_ffff;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--port-type",
            paramLabel = "TYPE",
            converter = Arguments.Type.class,
            description = "The type of both ports: udp or raw. Default: udp.")
    private PortType type = PortType.UDP;

    @Option(
            names = "--mtu",
            paramLabel = "BYTES",
            description = "The largest IP packet on udp ports. Default: that of the route.")
    private @Nullable Integer mtu;

    @Option(
            names = "--no-offload",
            description = "Send and receive one datagram at a time, with no GSO or GRO.")
    private boolean forgoesOffloads;

    @Option(
            names = "--switch-cpu",
            paramLabel = "N",
            description = "With --local: pin the switch's forwarding thread to this CPU.")
    private @Nullable Integer switchCpu;

    @Option(names = "--switch-spin", description = "With --local: that thread never sleeps.")
    private boolean switchSpins;

    @Option(
            names = "--direct",
            description =
                    "Send straight to the sink: through a bridge, or to measure ubperf alone.")
    private boolean isDirect;

    @Option(
            names = "--ingress",
            paramLabel = "ADDRESS",
            description = "The 'listen' of the switch's port that frames enter.")
    private @Nullable HostPort ingress;

    @Option(names = "--source", paramLabel = "ADDRESS", description = "That port's 'peer'.")
    private @Nullable HostPort source;

    @Option(
            names = "--egress",
            paramLabel = "ADDRESS",
            description =
                    "The 'listen' of the switch's port that frames leave. Without it, raw frames"
                            + " may come from anywhere.")
    private @Nullable HostPort egress;

    @Option(names = "--sink", paramLabel = "ADDRESS", description = "That port's 'peer'.")
    private @Nullable HostPort sink;

    @Option(
            names = "--dcna",
            paramLabel = "CNA",
            converter = Arguments.Cna.class,
            description = "The first destination, which the switch routes to the egress port.")
    private @Nullable Integer dcna;

    @Option(
            names = "--source-netns",
            paramLabel = "FILE",
            description = "Open the source in this network namespace, such as /run/netns/a.")
    private @Nullable Path sourceNamespace;

    @Option(names = "--sink-netns", paramLabel = "FILE", description = "The same for the sink.")
    private @Nullable Path sinkNamespace;

    void check(boolean isLocal) {
        if (type == PortType.AERON) {
            throw refusal(
                    command, "--port-type aeron is for the _bw and _lat tests; use udp or raw");
        }
        if (!type.hasLink()) {
            forbid(command, "is for udp ports; a raw frame is always one datagram", "--mtu");
        }
        if (mtu != null) {
            inRange(command, "--mtu", mtu, MIN_MTU, MAX_MTU);
        }
        if (isLocal) {
            forbid(
                    command,
                    "names a running switch, and --local starts one; leave one of them out",
                    "--ingress",
                    "--source",
                    "--egress",
                    "--sink",
                    "--dcna",
                    "--source-netns",
                    "--sink-netns");
        }
        if (isDirect) {
            forbid(
                    command,
                    "names a switch, and --direct has none",
                    "--ingress",
                    "--egress",
                    "--dcna");
        }
        if (isDirect || !isLocal) {
            forbid(
                    command,
                    "is for the switch that --local starts",
                    "--switch-cpu",
                    "--switch-spin");
        }
    }

    /** The way through something that already runs. */
    Wiring named(int destinations) {
        if (source != null && sink != null && isDirect) {
            return adjusted(Wiring.direct(type, source, sink));
        }
        if (isDirect) {
            throw refusal(command, "--direct needs --local, or both --source and --sink");
        }
        boolean isRelay = !type.hasLink() && egress == null;
        if (source == null
                || ingress == null
                || sink == null
                || (!isRelay && (egress == null || dcna == null))) {
            throw refusal(
                    command,
                    "give --local, or name a running switch's ports with all of --ingress,"
                            + " --source, --egress, --sink and --dcna");
        }
        int first = dcna == null ? Wiring.ANY_DCNA : dcna;
        if (first + destinations - 1 > MAX_CNA) {
            throw refusal(
                    command,
                    "%d destinations from %s go past 0xffffff; use a lower --dcna"
                            .formatted(destinations, Values.formatCna(first)));
        }
        return adjusted(Wiring.switched(type, source, ingress, egress, sink, first));
    }

    /** Starts the switch, if there is to be one, and returns the way through it. */
    Wiring start(Lab lab, FreePorts ports, int destinations) throws IOException {
        if (isDirect) {
            return adjusted(Wiring.between(TwoHosts.direct(ports), type));
        }
        Wiring wiring = adjusted(Wiring.between(TwoHosts.switched(ports), type));
        lab.startSwitch(
                "ubperf",
                (switchCpu == null ? "" : "cpus: [" + switchCpu + "]\n")
                        + (switchSpins ? "spin: true\n" : "")
                        + wiring.switchSettings(destinations));
        return wiring;
    }

    private Wiring adjusted(Wiring plain) {
        Wiring wiring = plain.inNamespaces(sourceNamespace, sinkNamespace);
        wiring = mtu == null ? wiring : wiring.withMtu(mtu);
        return forgoesOffloads ? wiring.withoutOffloads() : wiring;
    }
}
