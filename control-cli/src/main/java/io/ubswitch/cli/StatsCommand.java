package io.ubswitch.cli;

import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Stats;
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
    void run(ControlClient daemon) throws IOException {
        Stats stats = daemon.stats();
        printer.print(stats.toJson(), () -> PortTables.counters(stats.ports()));
    }
}
