package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.cli.output.Table;
import io.ubswitch.config.Npi;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ubswitch partition}: the ports' {@code npi} lists, seen from the other side. */
@Command(
        name = "partition",
        description = "Shows and changes which ports are in each network partition.",
        footerHeading = Examples.HEADING,
        footer = "  ubswitch partition list",
        subcommands = {
            PartitionCommand.ListPartitions.class,
            PartitionCommand.Add.class,
            PartitionCommand.Delete.class
        })
final class PartitionCommand {
    private PartitionCommand() {}

    @Command(
            name = "list",
            description = "Lists each partition's ports. A port with no npi list has no filter.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch partition list --json")
    static final class ListPartitions extends DaemonCommand {
        @Mixin private Printer printer;

        @Override
        protected void run(ControlClient daemon) throws IOException {
            Map<Npi, List<String>> members =
                    new TreeMap<>(
                            Comparator.comparingInt(Npi::id).thenComparing(Npi::isLowPrivilege));
            for (JsonObject port : SwitchCommand.settings(daemon).objects("ports")) {
                for (String npi : port.has("npi") ? port.texts("npi") : List.<String>of()) {
                    members.computeIfAbsent(Npi.parse(npi), _ -> new ArrayList<>())
                            .add(port.text("name"));
                }
            }
            var table = new Table("NPI", "PRIVILEGE", "PORTS");
            List<Map<String, Object>> json = new ArrayList<>();
            members.forEach(
                    (npi, ports) -> {
                        String privilege = npi.isLowPrivilege() ? "low" : "high";
                        table.row(npi.id(), privilege, String.join(",", ports));
                        json.add(
                                Json.object(
                                        "npi", npi.id(), "privilege", privilege, "ports", ports));
                    });
            printer.print(json, table::toString);
        }
    }

    @Command(
            name = "add",
            description =
                    "Puts ports into a partition. A port that had no filter passes only this"
                            + " partition from then on.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch partition add 7 --ports a,b")
    static final class Add extends EditCommand {
        @Parameters(paramLabel = "NPI", description = "7, or 7/low for low privilege only.")
        private String npi = "";

        @Option(
                names = "--ports",
                required = true,
                split = ",",
                paramLabel = "PORT",
                description = "The ports that join.")
        private @Nullable List<String> ports;

        @Option(names = "--may-exist", description = "Succeeds if they are all in it already.")
        private boolean mayExist;

        @Override
        Edit edit() {
            return new Edit.AddPartition(npi, portList("--ports", ports), mayExist);
        }
    }

    @Command(
            name = "del",
            description =
                    "Takes ports out of a partition. A port that leaves its last passes no IP"
                            + " frame, until 'port unset PORT npi' removes its filter.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch partition del 7 --ports b")
    static final class Delete extends EditCommand {
        @Parameters(paramLabel = "NPI", description = "The partition's number.")
        private String npi = "";

        @Option(
                names = "--ports",
                split = ",",
                paramLabel = "PORT",
                description = "The ports that leave. Default: all.")
        private @Nullable List<String> ports;

        @Mixin private IfExists ifExists;

        @Override
        Edit edit() {
            return new Edit.DeletePartition(npi, portList("--ports", ports), ifExists.isGiven());
        }
    }
}
