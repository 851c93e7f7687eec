package io.ubswitch.deploy.fuzz;

import static io.ubswitch.deploy.fuzz.Invariants.check;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.ports.KeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A link's key file. Only an {@link IOException} may be thrown, which tells nothing of the key. */
final class KeyFileFuzz implements FuzzTarget {
    private final Path file;
    private final String refusalOfNothing;

    KeyFileFuzz(Path scratch) throws IOException {
        file = scratch.resolve("link.key");
        refusalOfNothing = refusalOf(new byte[0]);
    }

    @Override
    public List<byte[]> seeds() {
        String key = "0123456789abcdef".repeat(4) + "\r\n";
        return List.of(key.getBytes(UTF_8), key.getBytes(UTF_16));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        String refusal = refusalOf(input);
        check(refusal == null || refusal.equals(refusalOfNothing), "all refusals read the same");
        return refusal == null;
    }

    private String refusalOf(byte[] content) throws IOException {
        Files.write(file, content);
        try {
            KeyFile.read(file);
            return null;
        } catch (IOException e) {
            return e.getMessage();
        }
    }
}
