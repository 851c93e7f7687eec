package io.ubswitch.cli;

import io.ubswitch.daemon.JsonObject;
import io.ubswitch.daemon.LinkStatus;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ubswitch port}. */
@Command(
        name = "port",
        description = "Shows the switch's ports.",
        subcommands = PortCommand.ListPorts.class)
final class PortCommand {
    private PortCommand() {}

    @Command(name = "list", description = "Lists the ports and whether each is up.")
    static final class ListPorts extends DaemonCommand {
        @Mixin private Printer printer;

        @Override
        void run(ControlClient daemon) throws IOException {
            List<JsonObject> ports = daemon.call(Request.PORT_LIST, Map.of()).objects("ports");
            printer.print(ports.stream().map(JsonObject::members).toList(), () -> table(ports));
        }

        private static String table(List<JsonObject> ports) {
            Table table =
                    new Table("NAME", "TYPE", "STATE", "LISTEN", "PEER", "NEIGHBOUR", "DATAGRAM");
            for (JsonObject port : ports) {
                Optional<LinkStatus> link =
                        port.has("link")
                                ? Optional.of(LinkStatus.fromJson(port.object("link")))
                                : Optional.empty();
                table.row(
                        port.text("name"),
                        port.text("type"),
                        port.text("state")
                                + (link.filter(LinkStatus::isQuiet).isPresent() ? " (quiet)" : ""),
                        port.text("listen"),
                        port.text("peer"),
                        link.map(up -> up.neighbour() + " port " + up.neighbourPort()).orElse("-"),
                        link.<Object>map(LinkStatus::datagramBytes).orElse("-"));
            }
            return table.toString();
        }
    }
}
