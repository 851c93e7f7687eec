package io.ubswitch.cli;

import io.ubswitch.config.FaultKeys;
import io.ubswitch.daemon.JsonObject;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ubswitch fault}. The daemon checks the values, as it must for any client. */
@Command(
        name = "fault",
        description = "Makes a port misbehave on purpose. Changes survive a restart.",
        subcommands = {
            FaultCommand.ListFaults.class,
            FaultCommand.Inject.class,
            FaultCommand.Clear.class
        })
final class FaultCommand {
    private FaultCommand() {}

    @Command(name = "list", description = "Lists the ports that inject faults.")
    static final class ListFaults extends DaemonCommand {
        @Mixin private Printer printer;

        @Override
        void run(ControlClient daemon) throws IOException {
            List<JsonObject> ports = daemon.call(Request.FAULT_LIST, Map.of()).objects("faults");
            printer.print(ports.stream().map(JsonObject::members).toList(), () -> table(ports));
        }

        private static String table(List<JsonObject> ports) {
            List<String> keys = Stream.concat(Stream.of("port"), FaultKeys.KEYS.stream()).toList();
            var table =
                    new Table(
                            keys.stream()
                                    .map(key -> key.toUpperCase(Locale.ROOT))
                                    .toArray(String[]::new));
            for (JsonObject port : ports) {
                table.row(keys.stream().map(key -> port.has(key) ? port.text(key) : "-").toArray());
            }
            return table.toString();
        }
    }

    @Command(
            name = "set",
            description = "Replaces the faults in what a port sends.",
            footer = "%nExample: ubswitch fault set b --loss 1%% --delay 2ms")
    static final class Inject extends DaemonCommand {
        @Parameters(paramLabel = "PORT", description = "The port that is to misbehave.")
        private String port = "";

        @Option(
                names = "--layer",
                paramLabel = "LAYER",
                description =
                        "frame (the default) for the transport to repair, or datagram for the link"
                                + " to repair.")
        private @Nullable String layer;

        @Option(
                names = "--loss",
                paramLabel = "PERCENT",
                description = "The share that is lost, as in 0.5%%.")
        private @Nullable String loss;

        @Option(
                names = "--duplicate",
                paramLabel = "PERCENT",
                description = "The share that is sent twice.")
        private @Nullable String duplicate;

        @Option(
                names = "--reorder",
                paramLabel = "PERCENT",
                description = "The share that the next one overtakes.")
        private @Nullable String reorder;

        @Option(
                names = "--corrupt",
                paramLabel = "PERCENT",
                description = "The share that has one bit flipped.")
        private @Nullable String corrupt;

        @Option(
                names = "--delay",
                paramLabel = "TIME",
                description = "Holds everything back, for up to 10s.")
        private @Nullable String delay;

        @Option(
                names = "--seed",
                paramLabel = "N",
                description = "The same seed strikes the same ones; the default is 1.")
        private @Nullable String seed;

        @Override
        void run(ControlClient daemon) throws IOException {
            Map<String, Object> faults =
                    given(
                            "loss",
                            loss,
                            "duplicate",
                            duplicate,
                            "reorder",
                            reorder,
                            "corrupt",
                            corrupt,
                            "delay",
                            delay);
            if (faults.isEmpty()) {
                throw usageError("name a fault, as in --loss 1%; 'fault clear' ends them all");
            }
            faults.putAll(given("layer", layer, "seed", seed));
            daemon.call(Request.FAULT_SET, given("port", port, "faults", faults));
        }
    }

    @Command(name = "clear", description = "Ends a port's faults.")
    static final class Clear extends DaemonCommand {
        @Parameters(paramLabel = "PORT", description = "The port that is to behave again.")
        private String port = "";

        @Override
        void run(ControlClient daemon) throws IOException {
            daemon.call(Request.FAULT_SET, given("port", port, "faults", Map.of()));
        }
    }
}
