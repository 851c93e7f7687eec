package io.ubswitch.cli.inspect;

import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.command.StopSignal;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.FileErrors;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.recorder.Event;
import io.ubswitch.daemon.recorder.Playback;
import io.ubswitch.daemon.recorder.RecorderFiles;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code ubswitch events}. It reads the files, and never asks the daemon. */
@Command(
        name = "events",
        description = {
            "Shows the flight recorder: starts and stops, links, commits, sampled drops, captures.",
            "Needs no daemon."
        },
        sortOptions = false,
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch events --since 10m --kind link",
            "  ubswitch events --config sw1.yaml --follow --json"
        })
public final class EventsCommand implements Callable<Integer> {
    private static final int USUAL_COUNT = 100;
    private static final Duration FOLLOW_INTERVAL = Duration.ofMillis(200);

    @Spec private CommandSpec command;

    @Option(
            names = {"-f", "--follow"},
            description = "Goes on to show new events, through restarts, until Ctrl-C.")
    private boolean follows;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Since.class,
            description = "Only from then on: 10m, 2h, 3d, 14:30, or '2026-03-01 14:30'.")
    private @Nullable Instant since;

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            split = ",",
            description = "Only these: daemon, link, commit, drop, capture, recorder.")
    private @Nullable List<String> kinds;

    @Option(names = "--port", paramLabel = "PORT", split = ",", description = "Only these ports'.")
    private @Nullable List<String> ports;

    @Option(
            names = {"-n", "--last"},
            paramLabel = "N",
            description = "Only the last so many. Default: 100, or all with --since.")
    private @Nullable Integer last;

    @Mixin private StateDirectory stateDirectory;

    @Mixin private Printer printer;

    @Override
    public Integer call() throws IOException {
        int count = last != null ? last : since != null ? Integer.MAX_VALUE : USUAL_COUNT;
        if (count < 0) {
            throw new ParameterException(command.commandLine(), "--last must be 0 or more");
        }
        Predicate<Event> filter = filter();
        var files = new RecorderFiles(stateDirectory.find());
        if (files.isShortOfSpace()) {
            warn("the disk is nearly full, so nothing is being recorded");
        }
        var playback = new Playback(files, filter, this::warn);
        try {
            // A daemon that has just started makes its recorder in the background.
            if (Files.exists(files.directory()) || !files.hasHadADaemon()) {
                print(playback.last(count));
            }
            if (follows) {
                follow(playback);
            }
        } catch (FileSystemException e) {
            throw new CommandException(
                    Syndrome.INPUT_FAILED,
                    "cannot read the flight recorder in %s: %s; give a daemon's state-dir, and run as its user"
                            .formatted(files.directory(), FileErrors.reason(e)),
                    e);
        }
        return ExitCode.OK;
    }

    private void follow(Playback playback) throws IOException {
        try (var stop = new StopSignal()) {
            stop.arm();
            try {
                while (!command.commandLine().getOut().checkError()) {
                    Thread.sleep(FOLLOW_INTERVAL);
                    print(playback.news());
                }
            } catch (InterruptedException | ClosedByInterruptException _) {
                // Ctrl-C is the usual way to end.
            }
            stop.succeed();
        }
    }

    private Predicate<Event> filter() {
        List<String> known = Arrays.stream(Event.Kind.values()).map(Event.Kind::label).toList();
        List<String> wanted =
                kinds == null
                        ? List.of()
                        : kinds.stream()
                                .map(kind -> kind.strip().toLowerCase(Locale.ROOT))
                                .toList();
        for (String kind : wanted) {
            if (!known.contains(kind)) {
                throw new ParameterException(
                        command.commandLine(),
                        "%s is not a kind of event; use %s"
                                .formatted(Values.quote(kind), String.join(", ", known)));
            }
        }
        List<String> names = ports == null ? List.of() : ports.stream().map(String::strip).toList();
        return event ->
                (since == null || !event.time().isBefore(since))
                        && (wanted.isEmpty() || wanted.contains(event.kind()))
                        && (names.isEmpty()
                                || names.stream()
                                        .anyMatch(
                                                name -> name.equals(event.details().get("port"))));
    }

    private void print(List<Event> events) throws IOException {
        for (Event event : events) {
            printer.print(event.toJson(), () -> toText(event));
        }
    }

    private static String toText(Event event) {
        String time = Lines.time(event.time());
        return Lines.plain("%s  %-8s  %s".formatted(time, event.kind(), event.message())) + "\n";
    }

    private void warn(String message) {
        command.commandLine().getErr().println("ubswitch: " + message);
    }
}
