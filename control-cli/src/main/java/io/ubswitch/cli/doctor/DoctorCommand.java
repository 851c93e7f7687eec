package io.ubswitch.cli.doctor;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.cli.output.Table;
import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.NoDaemonException;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.ports.UdpAbilities;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ubswitch doctor}. */
@Command(
        name = "doctor",
        description = {
            "Checks socket buffers, offloads, CPUs, shared memory and disk, and prints the fixes.",
            "Needs no daemon and changes nothing. Exits with 1 for a problem, but not for a"
                    + " warning."
        },
        footerHeading = Examples.HEADING,
        footer = {"  ubswitch doctor", "  ubswitch doctor --config sw1.yaml --json"})
public final class DoctorCommand implements Callable<Integer> {
    @Spec private CommandSpec command;
    @Mixin private Printer printer;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Checks for this file's switch. Default: the one that runs, if any does.")
    private @Nullable Path file;

    @Override
    public Integer call() throws IOException {
        Patient patient;
        try {
            patient = file == null ? whicheverRuns() : describedIn(file);
        } catch (ConfigException e) {
            throw CommandException.of(e, Syndrome.CONFIG_INVALID);
        }
        List<Finding> findings = new ArrayList<>(SocketChecks.run(UdpAbilities.find(), patient));
        findings.addAll(CpuChecks.run(new Kernel(Path.of("/")), patient));
        findings.addAll(SpaceChecks.run(Volume::of, patient));
        printer.print(
                findings.stream().map(Finding::toJson).toList(),
                () -> heading(patient) + table(findings));
        boolean hasProblem = findings.stream().anyMatch(f -> f.level() == Finding.Level.PROBLEM);
        return hasProblem ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private Patient whicheverRuns() throws IOException, ConfigException {
        Path runDir;
        try {
            runDir = DaemonCommand.runDir(command);
        } catch (NoDaemonException _) {
            return new Patient(ConfigReader.parse("name: default", "defaults"), Optional.empty());
        }
        try (ControlClient daemon = ControlClient.connect(runDir)) {
            var settings = daemon.call(Request.CONFIG_SHOW, Map.of("routes", false)).members();
            SwitchConfig config = ConfigReader.parse(ConfigWriter.toYaml(settings), "the daemon");
            return new Patient(config, Optional.of(running(daemon, runDir)));
        }
    }

    private Patient describedIn(Path file) throws IOException, ConfigException {
        SwitchConfig config = ConfigReader.read(file);
        try (ControlClient daemon = ControlClient.connect(config.runDir())) {
            return new Patient(config, Optional.of(running(daemon, config.runDir())));
        } catch (NoDaemonException _) {
            return new Patient(config, namesakeOf(config));
        }
    }

    /** A daemon of another user, or of a unit, has another default run-dir than this command. */
    private Optional<Patient.Running> namesakeOf(SwitchConfig config) throws ConfigException {
        try {
            Patient found = whicheverRuns();
            return found.daemon().filter(_ -> found.config().name().equals(config.name()));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private static Patient.Running running(ControlClient daemon, Path runDir) throws IOException {
        Path lock = runDir.resolve("run-dir.lock");
        String pid = Files.isReadable(lock) ? Files.readString(lock).strip() : "";
        return new Patient.Running(pid.matches("[0-9]+") ? pid : Kernel.SELF, daemon.ports());
    }

    private String heading(Patient patient) {
        String name = patient.config().name();
        if (patient.daemon().isPresent()) {
            return "For switch " + name + ", which is running:\n";
        }
        return file == null
                ? "No switch is running; for one with the default settings:\n"
                : "For switch " + name + ", which is not running:\n";
    }

    private static String table(List<Finding> findings) {
        var table = new Table("CHECK", "RESULT", "FINDING");
        for (Finding finding : findings) {
            table.row(
                    Finding.label(finding.check()),
                    Finding.label(finding.level()),
                    finding.message());
            if (!finding.fix().isEmpty()) {
                table.row("", "", "fix: " + finding.fix());
            }
        }
        return table.toString();
    }
}
