package io.ubswitch.cli.top;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.command.Seconds;
import io.ubswitch.cli.command.StopSignal;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.status.Stats;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ubswitch top}. */
@Command(
        name = "top",
        description =
                "Shows rates, queues, credits and marks as they change, until Ctrl-C. It redraws a"
                        + " terminal, and otherwise prints one sample after another.",
        footerHeading = Examples.HEADING,
        footer = {"  ubswitch top --lanes", "  ubswitch top -i 0.2 -c 50 --json > samples.jsonl"})
public final class TopCommand extends DaemonCommand {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(50);

    @Spec private CommandSpec spec;

    @Option(
            names = {"-i", "--interval"},
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "The time between samples, 0.05 or more. Default: 1.")
    private Duration interval = Duration.ofSeconds(1);

    @Option(
            names = {"-c", "--count"},
            paramLabel = "N",
            description = "Prints so many samples, without redrawing, and stops.")
    private @Nullable Long count;

    @Option(names = "--lanes", description = "Adds a row for each virtual lane in use.")
    private boolean showsLanes;

    @Mixin private Printer printer;

    @Override
    protected void run(ControlClient daemon) throws IOException {
        if (interval.compareTo(SHORTEST_INTERVAL) < 0) {
            throw usageError("--interval must be 0.05 seconds or more");
        } else if (count != null && count < 1) {
            throw usageError("--count must be 1 or more, not " + count);
        }
        boolean redraws = count == null && !printer.isJson() && Screen.isAvailable();
        try (var stop = new StopSignal()) {
            stop.arm();
            try (Screen screen = redraws ? Screen.open(spec.commandLine().getOut()) : null) {
                watch(daemon, screen);
            } catch (InterruptedException _) {
                // Ctrl-C is the usual way to end.
            } catch (IOException e) {
                if (!Thread.interrupted()) {
                    throw e;
                }
            }
            stop.succeed();
        }
    }

    private void watch(ControlClient daemon, @Nullable Screen screen)
            throws IOException, InterruptedException {
        Stats before = daemon.stats();
        // An empty screen should not last a whole interval.
        Duration wait = screen == null ? interval : SHORTEST_INTERVAL;
        for (long shown = 0; (count == null || shown < count) && printer.isRead(); shown++) {
            pause(wait, screen);
            Stats now = daemon.stats();
            var sample = Sample.between(before, now, Instant.now());
            var view = new TopView(sample, showsLanes);
            if (screen == null) {
                printer.print(sample.toJson(), () -> view.whole() + "\n");
            } else {
                screen.show(view);
            }
            before = now;
            wait = interval;
        }
    }

    private static void pause(Duration time, @Nullable Screen screen) throws InterruptedException {
        if (screen == null) {
            Thread.sleep(time);
        } else {
            screen.keepFitted(time);
        }
    }
}
