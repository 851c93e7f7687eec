package io.ubswitch.cli.lab;

import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.lab.up.LabHome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ubswitch lab status}. */
@Command(
        name = "status",
        description = "Shows a lab's switches and links, and how to attach each of its hosts.",
        footerHeading = Examples.HEADING,
        footer = {"  ubswitch lab status", "  ubswitch lab status trial --json"})
final class StatusCommand implements Callable<Integer> {
    @Mixin private final Printer printer = new Printer();

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The lab. Default: all.")
    private @Nullable String name;

    @Override
    public Integer call() throws IOException {
        LabHome home = LabHome.forThisUser();
        if (name != null) {
            JsonObject lab = home.status(home.choose(name));
            printer.print(lab.members(), () -> StatusText.of(lab));
            return ExitCode.OK;
        }
        List<JsonObject> labs = new ArrayList<>();
        for (String each : home.names()) {
            labs.add(home.status(each));
        }
        printer.print(
                labs.stream().map(JsonObject::members).toList(),
                () ->
                        labs.isEmpty()
                                ? "No lab is up.\n"
                                : String.join("\n", labs.stream().map(StatusText::of).toList()));
        return ExitCode.OK;
    }
}
