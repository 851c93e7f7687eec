package io.ubswitch.lab.up;

import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;

import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The file that names a running lab's processes; they are only read, never looked for. Only a
 * {@link CommandException} may be thrown, and what is accepted survives a round trip.
 */
public final class LabStateFuzz implements FuzzTarget {
    private final Path directory;

    public LabStateFuzz(Path scratch) {
        directory = scratch;
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        ProcessId self = ProcessId.of(ProcessHandle.current().pid()).orElseThrow();
        new LabState(self, List.of(self)).write(directory);
        return List.of(Files.readAllBytes(directory.resolve("lab.json")));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Files.write(directory.resolve("lab.json"), input);
        LabState state;
        try {
            state = LabState.read(directory).orElseThrow();
        } catch (CommandException _) {
            return false;
        }
        state.write(directory);
        checkEqual(Optional.of(state), LabState.read(directory), "the state survives a round trip");
        return true;
    }

    @Override
    public int quickCases() {
        return 10;
    }
}
