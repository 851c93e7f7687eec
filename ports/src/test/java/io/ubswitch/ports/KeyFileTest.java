package io.ubswitch.ports;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.link.LinkKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyFileTest {
    private static final String KEY = "0123456789abcdef".repeat(4);

    @TempDir private Path directory;

    @Test
    void readsTheSameKeyHoweverTheFileWasSaved() throws IOException {
        for (byte[] bytes :
                List.of(
                        KEY.getBytes(UTF_8),
                        ("\uFEFF" + KEY + " \r\n\r\n").getBytes(UTF_8),
                        ("\uFEFF" + KEY + "\r\n").getBytes(UTF_16LE))) {
            LinkKey key = KeyFile.read(Files.write(directory.resolve("key"), bytes));

            assertThat(key).usingRecursiveComparison().isEqualTo(new LinkKey(KEY.getBytes(UTF_8)));
            assertThat(key.toString()).doesNotContain("0123");
        }
    }

    @Test
    void namesTheFileAndTheFixButNeverTheKey() throws IOException {
        Path file = directory.resolve("key");
        assertThatThrownBy(() -> KeyFile.read(file))
                .hasMessageContainingAll(file + " does not exist", "openssl");
        for (String text :
                List.of("", "hunter2", "hunter2".repeat(1000), "hunter2\u00e9".repeat(9))) {
            Files.writeString(file, text);
            assertThatThrownBy(() -> KeyFile.read(file))
                    .hasMessageContainingAll(file.toString(), "at least 32")
                    .hasMessageNotContaining("hunter");
        }
    }
}
