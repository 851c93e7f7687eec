package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.Fault;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ubswitch config}. */
@Command(
        name = "config",
        description = "Shows, compares, replaces and rolls back the running config.",
        footerHeading = Examples.HEADING,
        footer = "  ubswitch config history",
        subcommands = {
            ConfigCommand.Show.class,
            ConfigCommand.Check.class,
            CommitCommands.Diff.class,
            CommitCommands.Apply.class,
            CommitCommands.Reload.class,
            CommitCommands.History.class,
            CommitCommands.Rollback.class,
            CommitCommands.Confirm.class
        })
final class ConfigCommand {
    private ConfigCommand() {}

    @Command(
            name = "show",
            description = "Prints the running config, as a file that ubswitchd accepts.",
            footer = "%nExample: ubswitch config show > saved.yaml")
    static final class Show extends DaemonCommand {
        @Mixin private Printer printer;

        @Override
        protected void run(ControlClient daemon) throws IOException {
            Map<String, Object> tree = daemon.call(Request.CONFIG_SHOW, Map.of()).members();
            printer.print(tree, () -> ConfigWriter.toYaml(tree));
        }
    }

    @Command(
            name = "check",
            description = "Lists the faults of a config file, with their lines. Needs no daemon.",
            footer = "%nExample: ubswitch config check sw1.yaml")
    static final class Check implements Callable<Integer> {
        @Spec private CommandSpec command;
        @Mixin private Printer printer;

        @Parameters(paramLabel = "FILE", description = "The config file.")
        private Path file = Path.of("");

        @Override
        public Integer call() throws IOException {
            try {
                ConfigReader.read(file);
                printer.print(verdict(List.of()), () -> file + ": ok\n");
                return ExitCode.OK;
            } catch (ConfigException e) {
                if (printer.isJson()) {
                    Map<String, Object> verdict = verdict(e.faults());
                    verdict.putAll(Syndromes.toJson(Syndrome.CONFIG_INVALID));
                    printer.print(verdict, String::new);
                } else {
                    command.commandLine()
                            .getErr()
                            .println(
                                    e.getMessage()
                                            + "\n"
                                            + Syndromes.pointer(Syndrome.CONFIG_INVALID));
                }
                return ExitCode.SOFTWARE;
            }
        }

        private static Map<String, Object> verdict(List<Fault> faults) {
            return Json.object(
                    "ok", faults.isEmpty(),
                    "faults", CommandException.toJson(faults));
        }
    }
}
