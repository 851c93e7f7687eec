package io.ubswitch.cli.lab;

import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.up.LabHome;
import io.ubswitch.lab.up.Mode;
import io.ubswitch.lab.up.Supervisor;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code ubswitch lab up}. */
@Command(
        name = "up",
        description =
                "Starts a lab's switches on this machine, and leaves them running for commands and"
                        + " programs to attach to. Returns once the fabric is ready.",
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch lab up leaf-spine:4x2",
            "  ubswitch lab up lab.yaml --name trial --foreground"
        })
final class UpCommand implements Callable<Integer> {
    private static final int MAX_NAME_LENGTH = 64;

    @Spec private CommandSpec command;
    @Mixin private final LabSource source = new LabSource();
    @Mixin private final Printer printer = new Printer();

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "What other commands call the lab. Default: after its file or generator.")
    private @Nullable String name;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description =
                    "daemons makes each switch a ubswitchd, and shared runs all but one in a single"
                            + " process. Default: daemons, for up to "
                            + Mode.MOST_DAEMONS_UNASKED
                            + " switches.")
    private String mode = "auto";

    @Option(names = "--foreground", description = "Stays until Ctrl-C or 'lab down'.")
    private boolean isForeground;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Mode chosen = mode();
        if (name != null && !LabHome.isName(name)) {
            throw new ParameterException(
                    command.commandLine(),
                    "--name: %s is not allowed; use up to %d letters, digits, '.', '_' and '-', with a letter or digit first"
                            .formatted(Values.quote(name), MAX_NAME_LENGTH));
        }
        if (Background.isThisProcess()) {
            Background.watchStarter();
        } else if (!isForeground) {
            return Background.start(command.root().commandLine(), this::printStatus);
        }
        Plan plan = source.read(null, null);
        String lab = name == null ? nameAfter(plan.name()) : name;
        Supervisor supervisor = Supervisor.start(LabHome.forThisUser(), lab, plan, chosen);
        // A signal is the usual way to end a lab, so it is no failure.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(supervisor, ExitCode.OK)));
        if (Background.isThisProcess()) {
            Background.tellReady(lab, command.commandLine().getOut());
        } else {
            printStatus(lab);
        }
        String log = supervisor.awaitCrash();
        try {
            command.commandLine().getErr().append(log).flush();
            LabHome.forThisUser().keepCrashLog(log);
        } finally {
            stop(supervisor, ExitCode.SOFTWARE);
        }
        return ExitCode.SOFTWARE;
    }

    /** As {@code ring} for {@code ring:6}, and {@code trial} for {@code labs/trial.yaml}. */
    static String nameAfter(String source) {
        String name =
                source.replaceAll("/+$", "")
                        .replaceAll("^.*/|(?i)\\.ya?ml$|:.*", "")
                        .replaceAll("[^A-Za-z0-9._-]+", "-")
                        .replaceAll("^[._-]+", "");
        return name.isEmpty() ? "lab" : name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH));
    }

    private Mode mode() {
        try {
            return Amounts.choice(mode, Mode.class);
        } catch (InvalidValueException e) {
            throw new ParameterException(command.commandLine(), "--mode: " + e.getMessage(), e);
        }
    }

    private void printStatus(String lab) throws IOException {
        JsonObject status = LabHome.forThisUser().status(lab);
        printer.print(status.members(), () -> StatusText.of(status));
    }

    private static void stop(Supervisor supervisor, int status) {
        supervisor.clear();
        Runtime.getRuntime().halt(status);
    }
}
