package io.ubswitch.cli;

import io.ubswitch.daemon.JsonObject;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ubswitch route}. The daemon checks the values, as it must for any client. */
@Command(
        name = "route",
        description = "Shows and changes routes. Changes survive a restart.",
        subcommands = {
            RouteCommand.ListRoutes.class,
            RouteCommand.Add.class,
            RouteCommand.Delete.class
        })
final class RouteCommand {
    private static final String DESTINATION =
            "A CNA (0x000202), a CNA prefix (0x000200/16), an IP prefix (10.1.0.0/16) or default.";

    private RouteCommand() {}

    @Command(name = "list", description = "Lists the routes, in order of destination and cost.")
    static final class ListRoutes extends DaemonCommand {
        @Mixin private Printer printer;

        @Override
        void run(ControlClient daemon) throws IOException {
            List<JsonObject> routes = daemon.call(Request.ROUTE_LIST, Map.of()).objects("routes");
            printer.print(routes.stream().map(JsonObject::members).toList(), () -> table(routes));
        }

        private static String table(List<JsonObject> routes) {
            Table table = new Table("TO", "VIA", "COST", "WEIGHT");
            for (JsonObject route : routes) {
                table.row(
                        route.text("to"),
                        String.join(",", route.texts("via")),
                        route.number("cost"),
                        route.has("weight") ? route.number("weight") : 1);
            }
            return table.toString();
        }
    }

    @Command(
            name = "add",
            description = "Adds ports to a destination's route, or changes their cost or weight.",
            footer = "%nExample: ubswitch route add 0x000200/16 --via b,c")
    static final class Add extends DaemonCommand {
        @Parameters(paramLabel = "TO", description = DESTINATION)
        private String to = "";

        @Option(
                names = "--via",
                required = true,
                split = ",",
                paramLabel = "PORT",
                description = "The ports that lead there.")
        private @Nullable List<String> via;

        @Option(names = "--cost", paramLabel = "N", description = "0 to 65535; the default is 1.")
        private @Nullable String cost;

        @Option(
                names = "--weight",
                paramLabel = "N",
                description =
                        "Each of these ports' share of the traffic, 1 to 1000; the default is 1.")
        private @Nullable String weight;

        @Override
        void run(ControlClient daemon) throws IOException {
            daemon.call(
                    Request.ROUTE_ADD, given("to", to, "via", via, "cost", cost, "weight", weight));
        }
    }

    @Command(name = "del", description = "Deletes a destination's route, or some of its ports.")
    static final class Delete extends DaemonCommand {
        @Parameters(paramLabel = "TO", description = DESTINATION)
        private String to = "";

        @Option(
                names = "--via",
                split = ",",
                paramLabel = "PORT",
                description = "Deletes only these ports, and keeps the others.")
        private @Nullable List<String> via;

        @Override
        void run(ControlClient daemon) throws IOException {
            daemon.call(Request.ROUTE_DEL, given("to", to, "via", via));
        }
    }
}
