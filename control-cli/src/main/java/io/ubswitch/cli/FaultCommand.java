package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.cli.output.Table;
import io.ubswitch.config.FaultKeys;
import io.ubswitch.config.Keys;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ubswitch fault}. The daemon checks the values, as it must for any client. */
@Command(
        name = "fault",
        description = "Makes a port misbehave on purpose.",
        footerHeading = Examples.HEADING,
        footer = "  ubswitch fault list",
        subcommands = {
            FaultCommand.ListFaults.class,
            FaultCommand.Inject.class,
            FaultCommand.Clear.class
        })
final class FaultCommand {
    private FaultCommand() {}

    @Command(
            name = "list",
            description = "Lists the ports that inject faults.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch fault list --json")
    static final class ListFaults extends DaemonCommand {
        @Mixin private Printer printer;

        @Override
        protected void run(ControlClient daemon) throws IOException {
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
            modelTransformer = KeyOptions.OfFaults.class,
            footerHeading = Examples.HEADING,
            footer = "  ubswitch fault set b --loss 1%% --delay 2ms")
    static final class Inject extends EditCommand {
        @Mixin private NamedPort port;

        @Override
        Edit edit() {
            Map<String, String> faults = keyValues(Keys.FAULTS);
            if (Set.of("layer", "seed").containsAll(faults.keySet())) {
                throw usageError("name a fault, as in --loss 1%; 'fault clear' ends them all");
            }
            var pairs = new StringJoiner(",");
            faults.forEach((kind, value) -> pairs.add(kind + ":" + single(kind, value)));
            return port.set(Map.of("faults", pairs.toString()));
        }

        /** A decimal comma would split the value into two pairs. */
        private String single(String kind, String value) {
            if (value.contains(",")) {
                throw usageError("--" + kind + " takes one value; write a fraction with a point");
            }
            return value;
        }
    }

    @Command(
            name = "clear",
            description = "Ends a port's faults.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch fault clear b")
    static final class Clear extends EditCommand {
        @Mixin private NamedPort port;

        @Override
        Edit edit() {
            return port.unset(List.of("faults"));
        }
    }
}
