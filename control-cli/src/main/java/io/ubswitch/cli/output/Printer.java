package io.ubswitch.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code --json} option, and the printing that depends on it. */
public final class Printer {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--json", description = "Prints JSON, for programs.")
    private boolean json;

    public boolean isJson() {
        return json;
    }

    /** False once the reader of a pipe has left. */
    public boolean isRead() {
        return !command.commandLine().getOut().checkError();
    }

    public void print(Object forPrograms, Supplier<String> forPeople) throws IOException {
        PrintWriter out = command.commandLine().getOut();
        out.print(json ? new String(Json.toBytes(forPrograms), UTF_8) + "\n" : forPeople.get());
        // A saved config that was cut short must not look like success.
        if (out.checkError() && !isOutputAPipe()) {
            throw outputFailed();
        }
    }

    public static CommandException outputFailed() {
        return new CommandException(
                Syndrome.OUTPUT_FAILED, "cannot write all of the output; is the disk full?");
    }

    /** A reader such as {@code head} closes its pipe by design. */
    public static boolean isOutputAPipe() throws IOException {
        Path output = Path.of("/proc/self/fd/1");
        return Files.isSymbolicLink(output)
                && Files.readSymbolicLink(output).toString().startsWith("pipe:");
    }
}
