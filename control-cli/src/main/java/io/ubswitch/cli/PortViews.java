package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.KeyTable;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.cli.output.Table;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.status.LinkStatus;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands that show ports. */
final class PortViews {
    private PortViews() {}

    @Command(
            name = "list",
            description = "Lists the ports, whether each is up, and each link's neighbour.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch port list --json")
    static final class ListPorts extends DaemonCommand {
        @Mixin private Printer printer;

        @Override
        protected void run(ControlClient daemon) throws IOException {
            List<JsonObject> ports = statuses(daemon);
            printer.print(ports.stream().map(JsonObject::members).toList(), () -> table(ports));
        }
    }

    @Command(
            name = "show",
            description = "Shows a port's state, and the keys that are set on it.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch port show b")
    static final class Show extends DaemonCommand {
        @Mixin private Printer printer;

        @Parameters(paramLabel = "PORT", description = "The port's name.")
        private String name = "";

        @Override
        protected void run(ControlClient daemon) throws IOException {
            JsonObject status = named(statuses(daemon));
            JsonObject config = named(SwitchCommand.settings(daemon).objects("ports"));
            Map<String, Object> json = new LinkedHashMap<>(status.members());
            json.put("config", config.members());
            printer.print(
                    json, () -> table(List.of(status)) + "\n" + KeyTable.of(config.members()));
        }

        private JsonObject named(List<JsonObject> ports) throws CommandException {
            Map<String, JsonObject> byName = new LinkedHashMap<>();
            ports.forEach(port -> byName.put(port.text("name"), port));
            try {
                return Objects.requireNonNull(
                        byName.get(Values.portName(name.strip(), byName.keySet())));
            } catch (InvalidValueException e) {
                throw CommandException.of(e, Syndrome.PORT_UNKNOWN);
            }
        }
    }

    static List<JsonObject> statuses(ControlClient daemon) throws IOException {
        return daemon.call(Request.PORT_LIST, Map.of()).objects("ports");
    }

    private static String table(List<JsonObject> ports) {
        var table = new Table("NAME", "TYPE", "STATE", "LISTEN", "PEER", "NEIGHBOUR", "DATAGRAM");
        for (JsonObject port : ports) {
            Optional<LinkStatus> link =
                    port.has("link")
                            ? Optional.of(LinkStatus.fromJson(port.object("link")))
                            : Optional.empty();
            table.row(
                    port.text("name"),
                    port.text("type"),
                    port.text("state") + remark(port, link).map(why -> " (" + why + ")").orElse(""),
                    port.text("listen"),
                    port.text("peer"),
                    link.map(up -> up.neighbour() + " port " + up.neighbourPort()).orElse("-"),
                    link.<Object>map(LinkStatus::datagramBytes).orElse("-"));
        }
        return table.toString();
    }

    /** Why routes avoid the port, if they do. */
    private static Optional<String> remark(JsonObject port, Optional<LinkStatus> link) {
        return switch (port.text("drain")) {
            case "draining" -> Optional.of("draining");
            case "drained" -> Optional.of(port.text("admin"));
            case "peer" -> Optional.of("drained by peer");
            default -> link.filter(LinkStatus::isQuiet).map(_ -> "quiet");
        };
    }
}
