package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.KeyTable;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.Key;
import io.ubswitch.config.Keys;
import io.ubswitch.config.LogLevel;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ubswitch switch}. */
@Command(
        name = "switch",
        description = "Shows and changes the switch's address, timeout, log level and so on.",
        footerHeading = Examples.HEADING,
        footer = "  ubswitch switch show",
        subcommands = {
            SwitchCommand.Show.class,
            SwitchCommand.SetKeys.class,
            SwitchCommand.UnsetKeys.class
        })
final class SwitchCommand {
    private SwitchCommand() {}

    /** The running config without its routes, of which there may be millions. */
    static JsonObject settings(ControlClient daemon) throws IOException {
        return daemon.call(Request.CONFIG_SHOW, Map.of("routes", false));
    }

    @Command(
            name = "show",
            description = "Shows the settings of the switch as a whole.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch switch show --json")
    static final class Show extends DaemonCommand {
        @Mixin private Printer printer;

        @Override
        protected void run(ControlClient daemon) throws IOException {
            Map<String, Object> values = new LinkedHashMap<>(settings(daemon).members());
            values.remove("ports");
            values.remove("routes");
            for (Key key : Keys.SWITCH) {
                if (key.label().equals(Keys.FLAG)) {
                    values.putIfAbsent(key.name(), false);
                }
            }
            values.putIfAbsent("log-level", LogLevel.DEFAULT.label());
            printer.print(values, () -> KeyTable.of(values));
        }
    }

    @Command(
            name = "set",
            description =
                    "Changes some settings, and keeps the others. The keys name, run-dir,"
                            + " state-dir, metrics, cpus and layout are read only at start.",
            modelTransformer = KeyOptions.OfSwitch.class,
            footerHeading = Examples.HEADING,
            footer = "  ubswitch switch set --log-level debug --queue-timeout 200ms")
    static final class SetKeys extends EditCommand {
        @Override
        Edit edit() {
            Map<String, String> values = keyValues(Keys.SWITCH);
            if (values.isEmpty()) {
                throw usageError("name a key to set, as in --log-level debug");
            }
            return new Edit.SetSwitch(values, List.of());
        }
    }

    @Command(
            name = "unset",
            description = "Returns some settings to their defaults.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch switch unset log-level")
    static final class UnsetKeys extends EditCommand {
        @Parameters(
                arity = "1..*",
                paramLabel = "KEY",
                completionCandidates = KeyOptions.SwitchKeyNames.class,
                description = "The name of an option of 'switch set', without its dashes.")
        private List<String> keys = List.of();

        @Override
        Edit edit() {
            return new Edit.SetSwitch(Map.of(), List.copyOf(keys));
        }
    }
}
