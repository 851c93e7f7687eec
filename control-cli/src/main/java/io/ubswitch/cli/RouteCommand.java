package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.cli.output.Table;
import io.ubswitch.config.Keys;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.util.LinkedHashMap;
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
        description = "Shows and changes routes.",
        footerHeading = Examples.HEADING,
        footer = "  ubswitch route list",
        subcommands = {
            RouteCommand.ListRoutes.class,
            RouteCommand.Add.class,
            RouteCommand.Delete.class
        })
final class RouteCommand {
    private RouteCommand() {}

    @Command(
            name = "list",
            description = "Lists the routes, in order of destination and cost.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch route list --json")
    static final class ListRoutes extends DaemonCommand {
        @Mixin private Printer printer;

        @Override
        protected void run(ControlClient daemon) throws IOException {
            List<JsonObject> routes = daemon.call(Request.ROUTE_LIST, Map.of()).objects("routes");
            printer.print(routes.stream().map(JsonObject::members).toList(), () -> table(routes));
        }

        private static String table(List<JsonObject> routes) {
            boolean isManaged = routes.stream().anyMatch(route -> route.has("origin"));
            Table table =
                    isManaged
                            ? new Table("TO", "VIA", "COST", "WEIGHT", "ORIGIN")
                            : new Table("TO", "VIA", "COST", "WEIGHT");
            for (JsonObject route : routes) {
                table.row(
                        route.text("to"),
                        String.join(",", route.texts("via")),
                        route.number("cost"),
                        route.has("weight") ? route.number("weight") : 1,
                        route.has("origin") ? route.text("origin") : "static");
            }
            return table.toString();
        }
    }

    @Command(
            name = "add",
            description = "Adds ports to a destination's route, or changes their cost or weight.",
            footerHeading = Examples.HEADING,
            footer = {
                "  ubswitch route add 0x000200/16 --via b,c",
                "  ubswitch route add default --via a --cost 10 --may-exist"
            })
    static final class Add extends EditCommand {
        @Parameters(paramLabel = "TO", description = Keys.DESTINATION)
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

        @Option(names = "--may-exist", description = "Succeeds if the route is just so already.")
        private boolean mayExist;

        @Override
        Edit edit() {
            Map<String, String> rank = new LinkedHashMap<>();
            DaemonCommand.given("cost", cost, "weight", weight)
                    .forEach((key, n) -> rank.put(key, n.toString()));
            return new Edit.AddRoute(to, portList("--via", via), Map.copyOf(rank), mayExist);
        }
    }

    @Command(
            name = "del",
            description = "Deletes a destination's route, or some of its ports.",
            footerHeading = Examples.HEADING,
            footer = {
                "  ubswitch route del 0x000200/16",
                "  ubswitch route del default --via a --if-exists"
            })
    static final class Delete extends EditCommand {
        @Parameters(paramLabel = "TO", description = Keys.DESTINATION)
        private String to = "";

        @Option(
                names = "--via",
                split = ",",
                paramLabel = "PORT",
                description = "Deletes only these ports, and keeps the others.")
        private @Nullable List<String> via;

        @Mixin private IfExists ifExists;

        @Override
        Edit edit() {
            return new Edit.DeleteRoute(to, portList("--via", via), ifExists.isGiven());
        }
    }
}
