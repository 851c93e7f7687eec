package io.ubswitch.cli.command;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that describe a flow, apart from its destination. The daemon checks the values. */
public final class FlowOptions {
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
            description =
                    "IP: the partition, as in 7 or 7/low; the default is 1, or what the tun or"
                            + " uboe port that the flow comes in by stamps.")
    private @Nullable String npi;

    @Option(names = "--dscp", paramLabel = "N", description = "IP: the DSCP; the default is 0.")
    private @Nullable String dscp;

    /** Those that were given, as a request's arguments. */
    public Map<String, Object> arguments() {
        return DaemonCommand.given(
                "from", from, "in", in, "rt", rt, "vl", vl, "sl", sl, "lbf", lbf, "sport", sport,
                "dport", dport, "npi", npi, "dscp", dscp);
    }
}
