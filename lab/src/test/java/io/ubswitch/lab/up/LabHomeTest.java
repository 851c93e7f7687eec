package io.ubswitch.lab.up;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabHomeTest {
    @TempDir Path root;
    private final List<Process> started = new ArrayList<>();
    private LabHome home;
    private Path directory;

    @BeforeEach
    void makeLab() throws IOException {
        home = new LabHome(root);
        directory = Files.createDirectory(root.resolve("ubswitch-AAAAAAAA"));
        Files.createSymbolicLink(root.resolve("old"), directory.getFileName());
    }

    @AfterEach
    void endProcesses() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void downEndsTheLabsOwnProcessesAndNoneThatHasTakenOverAPid() throws IOException {
        ProcessId own = sleeper();
        ProcessId stranger = sleeper();
        var earlier = new ProcessId(stranger.pid(), stranger.startTicks() - 1, stranger.boot());
        var beforeReboot = new ProcessId(stranger.pid(), stranger.startTicks(), "another boot");
        new LabState(earlier, List.of(own, earlier, beforeReboot)).write(directory);
        assertThat(home.status("old").text("state")).isEqualTo("dead");

        home.down("old");

        assertThat(own.isAlive()).isFalse();
        assertThat(stranger.isAlive()).isTrue();
        assertThat(root.toFile().list()).containsExactly(".lock");
    }

    @Test
    void readsVersion1() throws IOException {
        Files.writeString(
                directory.resolve("lab.json"),
                """
                {"version":1,"supervisor":{"pid":7,"start_ticks":8,"boot_id":"b"},
                 "helpers":[{"pid":9,"start_ticks":10,"boot_id":"b"}]}
                """);

        assertThat(LabState.read(directory))
                .contains(
                        new LabState(new ProcessId(7, 8, "b"), List.of(new ProcessId(9, 10, "b"))));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"version\":2}|is of version 2", "{\"vers|is damaged"})
    void aStateThatCannotBeReadIsLeftAsItIs(String text, String message) throws IOException {
        Path file = Files.writeString(directory.resolve("lab.json"), text);

        assertThatThrownBy(() -> home.down("old")).hasMessageContaining(message);

        assertThat(file).hasContent(text);
    }

    @Test
    void aLinkThatNoLabMadeIsNoLab(@TempDir Path elsewhere) throws IOException {
        Files.createSymbolicLink(root.resolve("mine"), elsewhere);

        home.down("mine");

        assertThat(home.names()).containsExactly("old");
        assertThat(root.resolve("mine")).isDirectory();
    }

    @Test
    void aDirectoryThatOthersCanWriteIsRefused() throws IOException {
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));

        assertThatThrownBy(home::names).hasMessageContaining("another user can write to it");
    }

    private ProcessId sleeper() throws IOException {
        started.add(new ProcessBuilder("sleep", "300").start());
        return ProcessId.of(started.getLast().pid()).orElseThrow();
    }
}
