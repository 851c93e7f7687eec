package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.config.ConfigException;
import io.ubswitch.config.Fault;
import io.ubswitch.config.YamlFile;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ubswitch batch}. */
@Command(
        name = "batch",
        description =
                "Makes the changes in a file as one commit: all of them, or none. Each line is a"
                        + " port, route, partition, fault or switch command.",
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch batch changes.txt --confirm-within 60s",
            "  printf 'route del 7\\nroute add 7 --via b\\n' | ubswitch batch -"
        })
final class BatchCommand implements Callable<Integer> {
    private static final String NOUN = "batch";

    @Spec private CommandSpec command;
    @Mixin private Changes changes;

    @Parameters(paramLabel = "FILE", description = "The commands; - for standard input.")
    private Path file = Path.of("");

    @Override
    public Integer call() throws IOException {
        BatchFile batch = BatchFile.parse(text());
        List<Fault> faults = new ArrayList<>(batch.faults());
        Syndrome syndrome = Syndrome.BATCH_INVALID;
        try (ControlClient daemon = DaemonCommand.connect(command)) {
            if (faults.isEmpty()) {
                changes.commit(daemon, batch.edits());
                return ExitCode.OK;
            }
            changes.check(daemon, batch.edits());
        } catch (CommandException e) {
            if (faults.isEmpty()) {
                if (e.faults().isEmpty()) {
                    throw e;
                }
                syndrome = e.syndrome();
            }
            e.faults().forEach(fault -> faults.add(batch.locate(fault)));
        }
        throw refusal(syndrome, faults.stream().distinct().toList());
    }

    private boolean isStandardInput() {
        return file.toString().equals("-");
    }

    private String source() {
        return isStandardInput() ? "<stdin>" : file.toString();
    }

    private String text() throws CommandException {
        try {
            return isStandardInput()
                    ? YamlFile.textOf(System.in, source(), NOUN)
                    : YamlFile.textOf(file, NOUN);
        } catch (ConfigException e) {
            throw CommandException.of(e, Syndrome.INPUT_FAILED);
        }
    }

    private CommandException refusal(Syndrome syndrome, List<Fault> found) {
        List<Fault> faults = new ArrayList<>(found);
        faults.sort(
                Comparator.comparing((Fault fault) -> fault.line() == 0)
                        .thenComparingInt(Fault::line));
        String lines =
                faults.stream()
                        .map(fault -> fault.describe(source()))
                        .collect(Collectors.joining("\n"));
        return new CommandException(
                        syndrome, "the batch is refused, and nothing has changed\n" + lines)
                .withFaults(faults);
    }
}
