package io.ubswitch.endpoint.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SocketNameTest {
    @Test
    void theThousandthOfOneCnaGetsNoName(@TempDir Path directory) throws IOException {
        Files.createFile(directory.resolve("7" + SocketDirectory.SUFFIX));
        for (int number = 2; number < 999; number++) {
            Files.createFile(directory.resolve("7-" + number + SocketDirectory.SUFFIX));
        }
        try (var last = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
                var oneMore = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            assertThat(SocketName.bind(last, directory, "7"))
                    .hasFileName("7-999" + SocketDirectory.SUFFIX);
            assertThatThrownBy(() -> SocketName.bind(oneMore, directory, "7"))
                    .hasMessage("999 endpoints there have this CNA already");
        }
        assertThat(directory.toFile().list()).hasSize(999);
    }
}
