package io.ubswitch.perf.soak.load;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.LocalSocket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** What a soak's process tells its supervisor. Only an {@link IOException} may be thrown. */
public final class LineFuzz implements FuzzTarget {
    private final ServerSocketChannel server =
            ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final Path socket;

    public LineFuzz(Path scratch) throws IOException {
        socket = scratch.resolve("line");
        server.bind(UnixDomainSocketAddress.of(socket));
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        var failure = new News.Failure(true, "a", 1, "b");
        return List.of(
                bytesOf(new News.Heap(1, 2)),
                bytesOf(new News.Violated(new Violation(Check.values()[0], "a"))),
                bytesOf(new News.Done(Map.of("write", 1L), 2, List.of(failure), new Histogram(0))));
    }

    private static byte[] bytesOf(News news) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(news);
        }
        return bytes.toByteArray();
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        try (var _ = LocalSocket.send(socket, input);
                var channel = server.accept()) {
            try {
                return new Line(channel).receive(News.class) != null;
            } catch (IOException _) {
                return false;
            }
        }
    }

    @Override
    public int quickCases() {
        return 10;
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
