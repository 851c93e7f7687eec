package io.ubswitch.cli;

import io.ubswitch.daemon.JsonObject;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ubswitch traceroute}. The daemon checks the flow's values, as it must for any client. */
@Command(
        name = "traceroute",
        description = "Shows the path that a flow takes from this switch, and where it ends.",
        sortOptions = false,
        footer = "%nExample: ubswitch traceroute 0x000202 --from 0x000101 --lbf 7")
final class TracerouteCommand extends DaemonCommand {
    @Parameters(paramLabel = "TO", description = "The flow's destination: a CNA or an IP address.")
    private String to = "";

    @Option(
            names = "--from",
            paramLabel = "ADDRESS",
            description = "The flow's source; the default is the switch's CNA, or IP's address 0.")
    private @Nullable String from;

    @Option(
            names = "--in",
            paramLabel = "PORT",
            description =
                    "The port that the flow comes in by; the default is that of the endpoint in"
                            + " --from, or none.")
    private @Nullable String in;

    @Option(
            names = "--rt",
            paramLabel = "N",
            description = "The routing type, 0 to 3; the default is 2, by flow on shortest paths.")
    private @Nullable String rt;

    @Option(
            names = "--vl",
            paramLabel = "N",
            description = "The lane; the default is the SL, or 0.")
    private @Nullable String vl;

    @Option(names = "--sl", paramLabel = "N", description = "CNA: the SL; the default is the lane.")
    private @Nullable String sl;

    @Option(
            names = "--lbf",
            paramLabel = "N",
            description = "CNA: the load balance factor; the default is 0.")
    private @Nullable String lbf;

    @Option(
            names = "--sport",
            paramLabel = "N",
            description = "IP: the UDP or TCP source port; the default is 0.")
    private @Nullable String sport;

    @Option(
            names = "--dport",
            paramLabel = "N",
            description = "IP: the destination port; the default is 4792.")
    private @Nullable String dport;

    @Option(
            names = "--npi",
            paramLabel = "NPI",
            description = "IP: the partition, as in 7 or 7/low; the default is 1.")
    private @Nullable String npi;

    @Option(names = "--dscp", paramLabel = "N", description = "IP: the DSCP; the default is 0.")
    private @Nullable String dscp;

    @Option(
            names = {"-W", "--timeout"},
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long to wait for the whole path; the default is 2.")
    private Duration timeout = Duration.ofSeconds(2);

    @Mixin private Printer printer;

    @Override
    void run(ControlClient daemon) throws IOException {
        JsonObject begun =
                daemon.call(
                        Request.TRACEROUTE,
                        given(
                                "to", to, "from", from, "in", in, "rt", rt, "vl", vl, "sl", sl,
                                "lbf", lbf, "sport", sport, "dport", dport, "npi", npi, "dscp",
                                dscp));
        var path = new TracedPath(begun);
        var replies = new Replies(daemon, begun);
        long endNs = System.nanoTime() + timeout.toNanos();
        long leftNs;
        do {
            leftNs = endNs - System.nanoTime();
            replies.await(leftNs).forEach(path::add);
        } while (leftNs > 0 && !path.isComplete());
        printer.print(path.toJson(), path::toText);
        if (!path.getsThrough()) {
            throw new CommandException(path.syndrome(), path.outcome());
        }
    }
}
