package io.ubswitch.cli.lab;

import static java.util.stream.Collectors.joining;

import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.lab.up.LabHome;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ubswitch lab down}. */
@Command(
        name = "down",
        description =
                "Ends a lab's processes and removes its files. Programs that you attached go on.",
        footerHeading = Examples.HEADING,
        footer = {"  ubswitch lab down", "  ubswitch lab down --all"})
final class DownCommand implements Callable<Integer> {
    @Spec private CommandSpec command;
    @Mixin private final Printer printer = new Printer();

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The lab, if several are up.")
    private @Nullable String name;

    @Option(names = "--all", description = "Ends every lab of this user.")
    private boolean isAll;

    @Override
    public Integer call() throws IOException {
        if (isAll && name != null) {
            throw new ParameterException(command.commandLine(), "give a name or --all, not both");
        }
        LabHome home = LabHome.forThisUser();
        List<String> all = home.names();
        List<String> labs = isAll || all.isEmpty() ? all : List.of(home.choose(name));
        for (String lab : labs) {
            home.down(lab);
        }
        String text =
                labs.isEmpty()
                        ? "No lab is up.\n"
                        : labs.stream().map("Lab %s is down.\n"::formatted).collect(joining());
        printer.print(Json.object("down", labs), () -> text);
        return ExitCode.OK;
    }
}
