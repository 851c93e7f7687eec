package io.ubswitch.lab;

import io.ubswitch.config.ConfigWriter;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.status.PortStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A {@code ubswitchd} in a {@link Lab}, with a directory of its own. */
public final class LabSwitch {
    private final Lab lab;
    private final String name;
    private final Path directory;
    private final List<String> wrapper;
    private Child process;

    LabSwitch(Lab lab, String name, String settings, List<String> wrapper) throws IOException {
        this.lab = lab;
        this.name = name;
        this.wrapper = wrapper;
        directory = Files.createTempDirectory(lab.directory(), "switch-");
        writeConfig(settings);
        process = start();
    }

    public Path configFile() {
        return directory.resolve("ubswitchd.yaml");
    }

    public Path runDir() {
        return directory.resolve("run");
    }

    public Path stateDir() {
        return directory.resolve("state");
    }

    /** The daemon that was started last. */
    public Child process() {
        return process;
    }

    /** The state and counters of each port, now. */
    public List<PortStatus> ports() throws IOException {
        try (var client = ControlClient.connect(runDir())) {
            return client.ports();
        }
    }

    /** Replaces the config file, for the next start. See {@link Lab#startSwitch}. */
    public void writeConfig(String settings) throws IOException {
        var identity =
                Map.of(
                        "name",
                        name,
                        "run-dir",
                        runDir().toString(),
                        "state-dir",
                        stateDir().toString());
        Files.writeString(configFile(), ConfigWriter.toYaml(identity) + settings);
    }

    /** Stops the daemon if it runs, starts another on the same files, and waits for that one. */
    public void restart() throws IOException {
        process.stop();
        process = start();
    }

    private Child start() throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(Program.SWITCH.command(List.of("--config", configFile().toString())));
        Child daemon = lab.start("switch " + name, command);
        daemon.awaitReady(this::answers);
        return daemon;
    }

    /** A daemon answers only once it is ready. Why it does not is for its own log to say. */
    private boolean answers() {
        try {
            ports();
            return true;
        } catch (IOException _) {
            return false;
        }
    }
}
