package io.ubswitch.daemon;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.daemon.commit.Startup;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.journal.Journal;
import io.ubswitch.daemon.log.LogProvider;
import io.ubswitch.daemon.pipeline.Pipeline;
import io.ubswitch.daemon.status.Version;
import io.ubswitch.ports.Poller;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The {@code ubswitchd} command. */
@Command(
        name = "ubswitchd",
        description =
                "Runs a UnifiedBus switch in the foreground, until SIGTERM or SIGINT. SIGHUP"
                        + " reloads its file.",
        footer = "%nExample: ubswitchd --config sw1.yaml",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class)
public final class Main implements Callable<Integer> {
    private final Lifecycle lifecycle;
    private final Thread classLoading;

    @Option(
            names = "--config",
            required = true,
            paramLabel = "FILE",
            description = "The switch's YAML file. 'ubswitch config check FILE' tests one.")
    private Path configFile = Path.of("");

    @Option(
            names = "--drop-port",
            paramLabel = "PORT",
            description =
                    "Starts with a commit that deletes this port, and takes it out of its routes:"
                            + " the way past a stored port that can no longer be opened. May be"
                            + " repeated.")
    private List<String> droppedPorts = new ArrayList<>();

    private Main(Lifecycle lifecycle, Thread classLoading) {
        this.classLoading = classLoading;
        this.lifecycle = lifecycle;
    }

    public static void main(String[] args) {
        LogProvider.install();
        Lifecycle lifecycle = Lifecycle.install();
        Thread classLoading = Thread.ofPlatform().name("loading").start(Journal::loadClasses);
        Lifecycle.exit(
                new CommandLine(new Main(lifecycle, classLoading))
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
            Optional<Path> path =
                    Optional.of(configFile.toAbsolutePath()).filter(Files::isRegularFile);
            var startup = new Startup(ConfigReader.read(configFile), path, droppedPorts);
            awaitClasses();
            lifecycle.runUntilSignal(Daemon.start(startup, Pipeline::start));
        } catch (ConfigException e) {
            lifecycle.reportFailedStart(String.valueOf(e.getMessage()), Syndrome.CONFIG_INVALID);
        } catch (CommandException e) {
            lifecycle.reportFailedStart("ubswitchd: " + e.getMessage(), e.syndrome());
        }
        return ExitCode.SOFTWARE;
    }

    /**
     * Two threads that initialise Chronicle's classes at once can deadlock, so the start waits for
     * the one that does, and links the system calls meanwhile.
     */
    private void awaitClasses() throws CommandException, InterruptedException {
        try {
            new Poller().close();
        } catch (IOException e) {
            throw CommandException.of(e, Syndrome.START_FAILED);
        }
        classLoading.join();
    }
}
