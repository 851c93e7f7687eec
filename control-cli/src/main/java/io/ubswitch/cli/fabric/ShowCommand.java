package io.ubswitch.cli.fabric;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.OutputFile;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.fabric.Exchange;
import io.ubswitch.fabric.picture.Dot;
import io.ubswitch.fabric.picture.Svg;
import io.ubswitch.fabric.shell.LiveFabric;
import io.ubswitch.fabric.topology.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code ubswitch fabric show}. */
@Command(
        name = "show",
        description =
                "Walks the fabric from the daemon's switch, and lists its nodes, its links and"
                        + " their counters. It needs no manager, and changes nothing.",
        sortOptions = false,
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch fabric show",
            "  ubswitch fabric show --svg fabric.svg",
            "  ubswitch fabric show --dot - | dot -Tpng > fabric.png"
        })
final class ShowCommand implements Callable<Integer> {
    private static final Path STANDARD_OUTPUT = Path.of("-");

    @Spec private CommandSpec command;

    @Option(
            names = "--svg",
            paramLabel = "FILE",
            description = "Draws the fabric in this file too; with -, prints only the drawing.")
    private @Nullable Path svg;

    @Option(names = "--dot", paramLabel = "FILE", description = "The same, for Graphviz.")
    private @Nullable Path dot;

    @Mixin private Printer printer;

    @Override
    public Integer call() throws IOException, InterruptedException {
        long drawingsPrinted = Stream.of(svg, dot).filter(STANDARD_OUTPUT::equals).count();
        if (drawingsPrinted + (printer.isJson() ? 1 : 0) > 1) {
            throw new ParameterException(
                    command.commandLine(),
                    "only one of --svg -, --dot - and --json can be printed");
        }
        try (ControlClient daemon = DaemonCommand.connect(command)) {
            LiveFabric live = LiveFabric.survey(Exchange.through(daemon));
            Topology topology = live.topology();
            if (svg != null) {
                draw(svg, Svg.of(topology, _ -> Svg.Stroke.PLAIN) + "\n");
            }
            if (dot != null) {
                draw(dot, Dot.of(topology));
            }
            if (drawingsPrinted == 0) {
                var listing = new Listing(live.fabric(), live.readPorts());
                printer.print(listing.toJson(), listing::toText);
            }
        }
        return ExitCode.OK;
    }

    private void draw(Path file, String drawing) throws IOException {
        if (file.equals(STANDARD_OUTPUT)) {
            printer.print(drawing, () -> drawing);
            return;
        }
        try (var output = new OutputFile(file)) {
            output.finishWith(drawing);
        }
    }
}
