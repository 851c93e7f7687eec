package io.ubswitch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.Daemon;
import io.ubswitch.daemon.commit.Startup;
import io.ubswitch.daemon.pipeline.Pipeline;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that run commands against a whole daemon in this JVM, with real ports. */
abstract class RunningSwitch {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @TempDir Path directory;
    DatagramSocket peer;
    Path file;
    SwitchConfig config;
    Daemon daemon;

    abstract String configText() throws IOException;

    @BeforeEach
    void start() throws Exception {
        peer = new DatagramSocket(0, LOOPBACK);
        file = Files.writeString(directory.resolve("sw.yaml"), configText());
        launch();
    }

    @AfterEach
    void stop() {
        daemon.close();
        peer.close();
    }

    void launch() throws Exception {
        config = ConfigReader.read(file);
        daemon = Daemon.start(new Startup(config, Optional.of(file), List.of()), Pipeline::start);
    }

    void restart() throws Exception {
        daemon.close();
        launch();
    }

    Result run(String line) {
        var args = new ArrayList<>(List.of("--run-dir", config.runDir().toString()));
        args.addAll(ShellWords.split(line));
        return Result.execute(args.toArray(String[]::new));
    }

    String output(String line) {
        Result result = run(line);
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }

    static int freePort() throws IOException {
        try (var socket = new DatagramSocket(0, LOOPBACK)) {
            return socket.getLocalPort();
        }
    }
}
