package io.ubswitch.lab.up;

import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A switch that is a {@code ubswitchd}, with its config, log and state in its run-dir. */
final class DaemonSwitch implements RunningSwitch {
    /** One that is suspended must not hold up the lab's status for long. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Path runDir;
    private final Child child;

    /** Does not wait for it. */
    DaemonSwitch(Lab lab, String name, String config) throws IOException {
        runDir = Files.createDirectories(LabHome.runDirIn(lab.directory(), name));
        Path file = Files.writeString(runDir.resolve("ubswitchd.yaml"), config);
        child = lab.start("switch " + name, Program.SWITCH, List.of("--config", file.toString()));
        Files.createSymbolicLink(runDir.resolve("log"), child.errorFile());
    }

    Child child() {
        return child;
    }

    ControlClient connect() throws IOException {
        return ControlClient.connect(runDir, PATIENCE);
    }

    @Override
    public List<PortStatus> ports() throws IOException {
        try (ControlClient daemon = connect()) {
            return daemon.ports();
        }
    }

    @Override
    public void commit(List<Edit> edits) throws IOException {
        try (ControlClient daemon = connect()) {
            daemon.commit(edits);
        }
    }
}
