package io.ubswitch.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class HelloTest {
    @Test
    void theMessageArrives() throws Exception {
        int port;
        try (var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }

        assertThat(Output.linesOf(Hello::main, Integer.toString(port)))
                .containsExactly("CNA 1 says: Hello, fabric");
    }

    @Test
    void itIsShortAndNeedsOnlyTheEndpoint() throws Exception {
        List<String> source =
                Files.readAllLines(Path.of("src/main/java/io/ubswitch/examples/Hello.java"));

        assertThat(source).hasSizeLessThan(25);
        assertThat(source)
                .filteredOn(line -> line.startsWith("import io."))
                .containsExactly("import io.ubswitch.endpoint.Context;");
    }
}
