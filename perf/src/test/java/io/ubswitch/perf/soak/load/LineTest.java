package io.ubswitch.perf.soak.load;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "70", // null
                "74000161", // a string
                "757200025b4a782004b512b1759302000078707fffffff" // 16 GiB of longs
            })
    void whatIsNotNewsIsRefused(String object, @TempDir Path directory) throws IOException {
        var address = UnixDomainSocketAddress.of(directory.resolve("line"));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                var worker = SocketChannel.open(address)) {
            worker.write(ByteBuffer.wrap(HexFormat.of().parseHex("aced0005" + object)));
            try (var line = new Line(server.accept())) {
                assertThatIOException().isThrownBy(() -> line.receive(News.class));
            }
        }
    }
}
