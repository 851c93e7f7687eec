package io.ubswitch.fabric.shell;

import static io.ubswitch.deploy.fuzz.Invariants.check;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.management.message.Guid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A fabric manager's file of addresses. Only an {@link IOException} may be thrown, and no two nodes
 * that it accepts share a CNA.
 */
public final class StateFileFuzz implements FuzzTarget {
    private final StateFile file;

    public StateFileFuzz(Path scratch) throws IOException {
        file = StateFile.open(StateFile.in(scratch));
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        file.write(
                new TreeMap<>(Map.of(Guid.ofSwitch("sw1"), 0x100, Guid.ofEndpoint("h0"), 0x201)));
        return List.of(Files.readAllBytes(file.path()));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Files.write(file.path(), input);
        try {
            Map<Guid, Integer> cnas = file.read();
            check(Set.copyOf(cnas.values()).size() == cnas.size(), "no two nodes share a CNA");
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
