package io.ubswitch.cli.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.command.StopSignal;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.ConfigException;
import io.ubswitch.config.FabricKeys;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.ManagerConfig;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.fabric.Exchange;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.fabric.manager.Effect;
import io.ubswitch.fabric.shell.Gateway;
import io.ubswitch.fabric.shell.ManagerLoop;
import io.ubswitch.fabric.shell.StateFile;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code ubswitch fabric manage}. */
@Command(
        name = "manage",
        description =
                "Discovers the fabric through the daemon's switch, gives its nodes addresses and"
                        + " routes, and keeps them right until Ctrl-C or SIGTERM. The routes stay"
                        + " when it stops.",
        sortOptions = false,
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch --run-dir /run/ubswitch/leaf0 fabric manage",
            "  ubswitch fabric manage --config manager.yaml --routing up-down"
        })
final class ManageCommand implements Callable<Integer> {
    private static final Duration RECONNECT_DELAY = Duration.ofMillis(200);
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT);

    @Spec private CommandSpec command;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description =
                    "Settings, with the keys of a daemon's 'fabric-manager': routing, sweep, admit,"
                            + " nodes, ipv4-network and ipv6-network.")
    private @Nullable Path configFile;

    @Option(
            names = "--routing",
            paramLabel = "ENGINE",
            description =
                    "min-hop, up-down, fat-tree, dimension-order or layered. Default: the file's,"
                            + " or layered.")
    private @Nullable String engine;

    @Option(
            names = "--state-file",
            paramLabel = "FILE",
            description =
                    "Keeps the addresses given out. Default: fabric-addresses in the daemon's"
                            + " state-dir.")
    private @Nullable Path stateFile;

    @Mixin private Printer printer;

    @Override
    public Integer call() throws IOException {
        ManagerConfig config = readConfig();
        Path runDir = DaemonCommand.runDir(command);
        JsonObject daemon;
        try (ControlClient client = ControlClient.connect(runDir)) {
            daemon = client.call(Request.CONFIG_SHOW, Map.of("routes", false));
        }
        Path file = stateFile != null ? stateFile : StateFile.in(Path.of(daemon.text("state-dir")));
        try (var stop = new StopSignal();
                var state = StateFile.open(file)) {
            var manager = new ManagerLoop(daemon.text("name"), config, state, this::print);
            stop.arm();
            manage(manager, runDir);
            stop.succeed();
        } catch (IOException e) {
            throw CommandException.of(e, Syndrome.MANAGER_STATE_UNUSABLE);
        }
        return ExitCode.OK;
    }

    /** It outlasts a restart of its daemon, whose switch then needs it most. */
    private void manage(ManagerLoop manager, Path runDir) {
        boolean hasTold = false;
        try {
            while (true) {
                try (ControlClient client = ControlClient.connect(runDir)) {
                    Gateway gateway = Exchange.through(client);
                    hasTold = false;
                    manager.run(gateway);
                } catch (IOException _) {
                    if (!hasTold && !Thread.currentThread().isInterrupted()) {
                        hasTold = true;
                        print(
                                new Effect.Log(
                                        true,
                                        "the daemon in "
                                                + runDir
                                                + " does not answer; waiting for it"));
                    }
                }
                Thread.sleep(RECONNECT_DELAY);
            }
        } catch (InterruptedException _) {
            print(new Effect.Log(false, "stopped; the addresses and routes stay in force"));
        }
    }

    private ManagerConfig readConfig() throws CommandException {
        try {
            ManagerConfig config =
                    configFile == null ? ManagerConfig.DEFAULT : FabricKeys.readManager(configFile);
            return engine == null ? config : config.withEngine(FabricKeys.engine(engine));
        } catch (ConfigException e) {
            throw CommandException.of(e, Syndrome.CONFIG_INVALID);
        } catch (InvalidValueException e) {
            throw new ParameterException(command.commandLine(), "--routing: " + e.getMessage());
        }
    }

    /** The fabric is worth more than the log, so a full disk does not stop the manager. */
    private void print(Effect.Log line) {
        String time = TIME.format(OffsetDateTime.now(ZoneId.systemDefault()));
        String level = line.isWarning() ? "warn" : "info";
        Map<String, Object> json =
                Json.object("time", time, "level", level, "message", line.text());
        command.commandLine()
                .getOut()
                .println(
                        printer.isJson()
                                ? new String(Json.toBytes(json), UTF_8)
                                : time + " " + level.toUpperCase(Locale.ROOT) + " " + line.text());
    }
}
