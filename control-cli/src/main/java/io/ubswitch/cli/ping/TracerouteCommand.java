package io.ubswitch.cli.ping;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.FlowOptions;
import io.ubswitch.cli.command.Seconds;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ubswitch traceroute}. */
@Command(
        name = "traceroute",
        description = "Shows the path that a flow takes from this switch, and where it ends.",
        sortOptions = false,
        footer = "%nExample: ubswitch traceroute 0x000202 --from 0x000101 --lbf 7")
public final class TracerouteCommand extends DaemonCommand {
    @Parameters(paramLabel = "TO", description = "The flow's destination: a CNA or an IP address.")
    private String to = "";

    @Mixin private FlowOptions flow;

    @Option(
            names = {"-W", "--timeout"},
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long to wait for the whole path; the default is 2.")
    private Duration timeout = Duration.ofSeconds(2);

    @Mixin private Printer printer;

    @Override
    protected void run(ControlClient daemon) throws IOException {
        Map<String, Object> arguments = flow.arguments();
        arguments.put("to", to);
        JsonObject begun = daemon.call(Request.TRACEROUTE, arguments);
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
