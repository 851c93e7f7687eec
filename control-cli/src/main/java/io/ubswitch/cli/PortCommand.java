package io.ubswitch.cli;

import io.ubswitch.cli.command.Examples;
import io.ubswitch.config.Keys;
import io.ubswitch.config.edit.Edit;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ubswitch port}. The daemon checks the values, as it must for any client. */
@Command(
        name = "port",
        description = "Shows and changes ports, with their lanes, scheduling and marking.",
        footerHeading = Examples.HEADING,
        footer = "  ubswitch port list",
        subcommands = {
            PortViews.ListPorts.class,
            PortViews.Show.class,
            PortCommand.Add.class,
            PortCommand.SetKeys.class,
            PortCommand.UnsetKeys.class,
            PortCommand.Delete.class,
            PortService.Drain.class,
            PortService.Disable.class,
            PortService.Enable.class
        })
final class PortCommand {
    private PortCommand() {}

    @Command(
            name = "add",
            description = "Adds a port. Each option is the config key of that name.",
            modelTransformer = KeyOptions.OfPort.class,
            footerHeading = Examples.HEADING,
            footer = {
                "  ubswitch port add b --listen 10.0.0.1:9000 --peer 10.0.0.2:9000",
                "  ubswitch port add ip --type tun --device ub0 --addresses 10.1.0.1/24"
            })
    static final class Add extends EditCommand {
        @Parameters(paramLabel = "NAME", description = "Up to 64 characters, with no comma.")
        private String name = "";

        @Option(
                names = "--may-exist",
                description = "If the port exists, sets these keys on it and keeps its others.")
        private boolean mayExist;

        @Override
        Edit edit() {
            return new Edit.AddPort(name, keyValues(Keys.PORT), mayExist);
        }
    }

    @Command(
            name = "set",
            description = "Changes some of a port's keys, and keeps the others.",
            modelTransformer = KeyOptions.OfPort.class,
            footerHeading = Examples.HEADING,
            footer = {
                "  ubswitch port set b --rate 100mbit --priority 3 --weights 0:1,1:4",
                "  ubswitch port set b --dscp-to-vl 46:3 --mark-from 64KiB --link-timeout 1s"
            })
    static final class SetKeys extends EditCommand {
        @Mixin private NamedPort port;

        @Override
        Edit edit() {
            Map<String, String> values = keyValues(Keys.PORT);
            if (values.isEmpty()) {
                throw usageError("name a key to set, as in --rate 100mbit");
            }
            return port.set(values);
        }
    }

    @Command(
            name = "unset",
            description = "Returns some of a port's keys to their defaults.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch port unset b rate weights")
    static final class UnsetKeys extends EditCommand {
        @Mixin private NamedPort port;

        @Parameters(
                index = "1..*",
                arity = "1..*",
                paramLabel = "KEY",
                completionCandidates = KeyOptions.PortKeyNames.class,
                description = "The name of an option of 'port set', without its dashes.")
        private List<String> keys = List.of();

        @Override
        Edit edit() {
            return port.unset(List.copyOf(keys));
        }
    }

    @Command(
            name = "del",
            description = "Deletes a port. It refuses while routes use the port.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch port del b --with-routes")
    static final class Delete extends EditCommand {
        @Mixin private NamedPort port;

        @Option(
                names = "--with-routes",
                description = "Takes the port out of its routes, and deletes those left empty.")
        private boolean withRoutes;

        @Override
        Edit edit() {
            return port.delete(withRoutes);
        }
    }
}
