package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.PortTables;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.status.Stats;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ubswitch stats}. */
@Command(
        name = "stats",
        description = "Shows each port's counters, and why frames were dropped.",
        footerHeading = Examples.HEADING,
        footer = "  ubswitch stats --json")
final class StatsCommand extends DaemonCommand {
    @Mixin private Printer printer;

    @Override
    protected void run(ControlClient daemon) throws IOException {
        Stats stats = daemon.stats();
        printer.print(stats.toJson(), () -> PortTables.counters(stats.ports()));
    }
}
