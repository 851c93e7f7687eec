package io.ubswitch.daemon;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.daemon.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The {@code ubswitchd} command. */
@Command(
        name = "ubswitchd",
        description = "Runs a UnifiedBus switch in the foreground, until SIGTERM or SIGINT.",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class)
public final class Main implements Callable<Integer> {
    private final Lifecycle lifecycle;

    @Option(
            names = "--config",
            required = true,
            paramLabel = "FILE",
            description = "The switch's YAML file. 'ubswitch config check FILE' tests one.")
    private Path configFile = Path.of("");

    private Main(Lifecycle lifecycle) {
        this.lifecycle = lifecycle;
    }

    public static void main(String[] args) {
        Lifecycle lifecycle = Lifecycle.install();
        Lifecycle.exit(
                new CommandLine(new Main(lifecycle))
                        .setExpandAtFiles(false)
                        .setExecutionExceptionHandler(
                                (error, _, _) -> {
                                    lifecycle.crash(Thread.currentThread(), error);
                                    return ExitCode.SOFTWARE;
                                })
                        .execute(args));
    }

    /** Returns only if the daemon cannot start. */
    @Override
    public Integer call() throws InterruptedException {
        try {
            lifecycle.runUntilSignal(Daemon.start(ConfigReader.read(configFile), Pipeline::start));
        } catch (ConfigException e) {
            lifecycle.reportFailedStart(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            lifecycle.reportFailedStart("ubswitchd: " + e.getMessage());
        }
        return ExitCode.SOFTWARE;
    }
}
